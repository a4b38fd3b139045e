<?php
// Completes the stored posts: what an import cannot do, and what a new address of the site undoes.
// A pass over them runs in batches while the dashboard is open. Any step may be cut off and repeated.

namespace TistoryRedirects;

defined('ABSPATH') || exit;

const PASS = 'tistory_redirects_pass';
const HOMES = 'tistory_redirects_homes';
const COVER = '_tistory_cover';
const FILE_HASH = '/t2w-([0-9a-f]{20})/';
const BATCH_SECONDS = 4;
const NARROWEST_COVER = 400;

add_action('admin_init', __NAMESPACE__ . '\work');
add_action('import_end', __NAMESPACE__ . '\start_again');
add_action('wp_after_insert_post', function ($id, $post, $is_update, $before) {
    if ($before && $before->post_status !== 'publish') { // publishing is no modification
        restore_date($post);
    }
}, 10, 4);

function start_again() {
    delete_option(PASS);
}

// Every address that the site is known to have had.
function homes() {
    return array_unique(array_merge([data('blog')['site'], untrailingslashit(get_option('home'))], get_option(HOMES, [])));
}

// Only for an administrator: on some hosts the site's address is whatever a request says it is.
function work() {
    $is_page = !wp_doing_ajax() || ($_REQUEST['action'] ?? '') === PASS;
    if (!$is_page || !current_user_can('manage_options')) {
        return;
    }
    $cause = [get_option('home'), wp_get_upload_dir()['baseurl'], filemtime(__DIR__ . '/addresses.php')];
    $pass = get_option(PASS);
    if (!$pass || $pass['cause'] !== $cause || ($pass['missing'] && !$pass['left'] && is_file(uploaded($pass['missing'])))) {
        $pass = ['cause' => $cause, 'last_id' => 0, 'left' => count(posts_after(0)), 'missing' => ''];
        update_option(HOMES, array_values(homes()));
        update_option(PASS, $pass);
    }
    if (!$pass['left']) {
        return;
    }
    require_once ABSPATH . 'wp-admin/includes/class-wp-upgrader.php';
    if (\WP_Upgrader::create_lock(PASS, MINUTE_IN_SECONDS)) { // two tabs would register a file twice
        run_batch($pass);
        \WP_Upgrader::release_lock(PASS);
    }
}

function run_batch($pass) {
    $end = microtime(true) + min(BATCH_SECONDS, ini_get('max_execution_time') / 3 ?: BATCH_SECONDS);
    $ids = posts_after($pass['last_id']);
    while ($ids) {
        $post = get_post($ids[0]);
        correct_addresses($post);
        $files = imported_files($post);
        $present = array_filter($files, function ($file) { return is_file(uploaded($file)); });
        $pass['missing'] = $pass['missing'] ?: current(array_diff($files, $present));
        if (register_files($post, $present, $end)) {
            restore_date($post);
            wp_cache_delete($post->ID, 'posts'); // thousands would not fit into memory
            $pass['last_id'] = array_shift($ids);
        }
        if (microtime(true) > $end) {
            break;
        }
    }
    update_option(PASS, ['left' => count($ids)] + $pass);
}

function posts_after($id) {
    global $wpdb;
    return $wpdb->get_col($wpdb->prepare(
        "SELECT ID FROM $wpdb->posts WHERE ID > %d AND post_type IN ('post', 'page') AND post_status != 'trash'
        AND (post_content LIKE %s OR post_content LIKE %s) ORDER BY ID",
        $id, containing('"tistory2wp":'), containing('t2w-')
    ));
}

// Past WordPress's hooks, which would date the post today and keep a revision. An edit made meanwhile wins.
function store($post, $fields) {
    if (array_diff_assoc($fields, get_object_vars($post))) {
        $GLOBALS['wpdb']->update($GLOBALS['wpdb']->posts, $fields, ['ID' => $post->ID, 'post_modified_gmt' => $post->post_modified_gmt]);
        clean_post_cache($post);
    }
}

// Only the addresses that tistory2wp leaves out when it tells whether a post was edited.
function correct_addresses($post) {
    $content = preg_replace_callback('#"(https?://[^"]+/uploads)/([\w/.-]*t2w-[0-9a-f]{20}[\w.-]*)#', function ($old) {
        return is_file(uploaded($old[2])) ? '"' . newer($old[1], wp_get_upload_dir()['baseurl']) . "/$old[2]" : $old[0];
    }, $post->post_content) ?? $post->post_content;
    foreach (homes() as $home) {
        foreach (['name', 'pagename', 'category_name', 'tag', 'p'] as $field) {
            $content = str_replace("$home/?$field=", newer($home, untrailingslashit(get_option('home'))) . "/?$field=", $content);
        }
    }
    store($post, ['post_content' => $content]);
}

// Behind a proxy, WordPress may not know that it is served over https.
function newer($old, $new) {
    return $old === set_url_scheme($new, 'https') ? $old : $new;
}

function uploaded($path) {
    return wp_get_upload_dir()['basedir'] . "/$path";
}

// Paths below uploads/ of the files that came with import files.
function imported_files($post) {
    $text = $post->post_content . ' /uploads/' . get_post_meta($post->ID, COVER, true);
    preg_match_all('#/uploads/(tistory/\w/[\w-]*t2w(?:-[0-9a-f]{20})+\.\w+)#', $text, $found);
    return array_unique($found[1]);
}

// Returns false if the time ran out first.
function register_files($post, $files, $end) {
    $ids = [];
    foreach ($files as $file) {
        $ids[$file] = attachment_of($file);
        if (!$ids[$file]) {
            $ids[$file] = register_file($file, $post);
            if ($ids[$file] && microtime(true) > $end) {
                return false;
            }
        } elseif (is_public($post) && get_post($ids[$file])->post_status === 'private') {
            wp_update_post(['ID' => $ids[$file], 'post_status' => 'inherit', 'post_parent' => $post->ID]);
        }
    }
    set_cover($post, array_filter($ids));
    return true;
}

function attachment_of($file) {
    global $wpdb;
    return (int) $wpdb->get_var($wpdb->prepare(
        "SELECT ID FROM $wpdb->posts JOIN $wpdb->postmeta ON post_id = ID
        WHERE post_name LIKE %s AND meta_key = '_wp_attached_file' AND meta_value = %s",
        $wpdb->esc_like(sanitize_title(pathinfo($file, PATHINFO_FILENAME))) . '%', $file
    ));
}

// A file that merely inherits its post's status is listed to everyone once that post is deleted.
function register_file($file, $post) {
    $picture = picture_metadata($file);
    return wp_insert_attachment(wp_slash([
        'post_title' => is_public($post) && $picture ? $post->post_title : basename($file),
        'post_name' => pathinfo($file, PATHINFO_FILENAME),
        'post_content' => basename($file),
        'post_status' => is_public($post) ? 'inherit' : 'private',
        'post_author' => $post->post_author,
        'post_date' => $post->post_date,
        'post_mime_type' => wp_check_filetype($file)['type'] ?: 'application/octet-stream',
        'guid' => wp_get_upload_dir()['baseurl'] . "/$file",
        'meta_input' => ['_wp_attachment_metadata' => $picture],
    ]), uploaded($file), $post->ID);
}

function picture_metadata($file) {
    if (!$size = wp_getimagesize(uploaded($file))) {
        return [];
    }
    $exif = wp_read_image_metadata(uploaded($file)) ?: [];
    list($width, $height) = ($exif['orientation'] ?? 0) > 4 ? [$size[1], $size[0]] : $size; // those are turned
    return compact('file', 'width', 'height') + ['sizes' => [], 'image_meta' => $exif];
}

// Once only, so that a picture which she removes stays away. Where the import is silent, the first large one.
function set_cover($post, $ids) {
    $large = array_filter($ids, function ($id) { return (wp_get_attachment_metadata($id)['width'] ?? 0) >= NARROWEST_COVER; });
    $id = metadata_exists('post', $post->ID, COVER) ? $ids[get_post_meta($post->ID, COVER, true)] ?? 0 : current($large);
    if (!$id || !get_post_meta($post->ID, 'tistory_id')) {
        return;
    }
    has_post_thumbnail($post) || set_post_thumbnail($post, $id);
    update_post_meta($post->ID, COVER, '');
    // Lists need small copies, and posts do not. This comes last, since a huge picture may end the request.
    wp_update_image_subsizes($id);
}

// Search engines go by this date, and WordPress has set it to the day of the move.
function restore_date($post) {
    $mark = preg_quote(data('blog')['mark'], '/');
    if ($post->post_status !== 'publish' || !preg_match("/$mark(\d+),/", $post->post_content, $number)) {
        return;
    }
    $data = data('addresses');
    if (checksum($post) === ($data['checksums'][$number[1]] ?? null)) {
        $date = max($data['modified'][$number[1]], $post->post_date_gmt);
        store($post, ['post_modified_gmt' => $date, 'post_modified' => get_date_from_gmt($date)]);
    }
}

// Of the post's letters and files, as plugin.py computes it.
function checksum($post) {
    $letters = preg_replace('/<[^>]*>|&#?[A-Za-z0-9]+;|[^\pL\pN]/u', '', $post->post_title . $post->post_content);
    preg_match_all(FILE_HASH, $post->post_content, $files);
    return substr(md5($letters . implode('', array_unique($files[1]))), 0, 12);
}
