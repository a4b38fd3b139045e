<?php
// What visitors and crawlers get. Nothing here changes a stored post.

namespace TistoryRedirects;

defined('ABSPATH') || exit;

const DESCRIPTION_LENGTH = 200;
const FEWEST_POSTS_OF_A_TAG = 2;
const STYLES = '.wp-block-code code{white-space:pre!important;overflow-x:auto}'
    . '.wp-block-table td,.wp-block-table th{word-break:keep-all;overflow-wrap:normal}'
    . '.wp-block-post-terms a{white-space:normal!important;overflow-wrap:anywhere}'
    . '.wp-block-post-content strong,.wp-block-post-content b{font-weight:700}';

add_action('wp', __NAMESPACE__ . '\serve_ads_txt', PHP_INT_MIN);
add_filter('template_include', __NAMESPACE__ . '\begin_page', PHP_INT_MAX);
add_action('wp_head', function () { // for the sites on which a post's own markup cannot say this
    echo switched_on('styles') ? '<style id="tistory-styles">' . STYLES . "</style>\n" : '';
}, 20);
add_filter('the_content', __NAMESPACE__ . '\with_direct_links', 20);
add_filter('wp_robots', __NAMESPACE__ . '\without_thin_tag_in_index');
add_filter('wp_sitemaps_taxonomies_query_args', __NAMESPACE__ . '\without_thin_tags_in_sitemap', 10, 2);

// A file of that name comes first, and so does any other plugin that serves it.
function serve_ads_txt() {
    if (path_of($_SERVER['REQUEST_URI']) !== '/ads.txt' || !switched_on('ads_txt')) {
        return;
    }
    $GLOBALS['wp_query']->is_404 = false;
    remove_action('template_redirect', 'redirect_canonical');
    add_action('template_redirect', function () {
        status_header(200);
        header('Content-Type: text/plain; charset=utf-8');
        exit(esc_html(switched_on('ads_txt')));
    }, PHP_INT_MAX);
}

// Whether the site has a tag already shows only in the finished page, since themes hold pasted code anywhere.
function begin_page($template) {
    if (is_embed()) {
        return $template;
    }
    $tags = preview_tags() + account_tags();
    ob_start(function ($page) use ($tags) {
        $end = stripos($page, '</head>');
        $absent = array_filter($tags, function ($sign) use ($page) {
            return !preg_match("~$sign~i", $page);
        }, ARRAY_FILTER_USE_KEY);
        return $end === false ? $page : substr_replace($page, implode('', $absent), $end, 0);
    });
    if (is_singular()) {
        show_featured_picture_once(get_queried_object());
    }
    return $template;
}

// Each tag is keyed by a pattern that finds its like in a page.
function preview_tags() {
    $shown = get_queried_object();
    $post = is_singular() ? $shown : null;
    $is_public = $post ? is_public($post) : $shown instanceof \WP_Term || is_home();
    if (!$is_public || !switched_on('previews') || has_seo_plugin()) {
        return [];
    }
    $name = get_bloginfo('name');
    if ($post) {
        $text = $post->post_excerpt ?: excerpt_remove_blocks(strip_shortcodes($post->post_content));
    } else {
        $text = $shown instanceof \WP_Term ? $shown->description : '';
    }
    $text = plain($text) ?: (is_front_page() ? plain(get_bloginfo('description')) : '');
    $start = mb_substr($text, 0, DESCRIPTION_LENGTH);
    $description = $start === $text ? $text : preg_replace('/ [^ ]{0,20}$/u', '', $start) . '…';
    $is_article = $post && !is_front_page();
    $picture = $post ? picture_of($post) : '';
    $card = array_filter([
        'og:type' => $is_article ? 'article' : 'website',
        'og:title' => plain(is_front_page() ? '' : $shown->post_title ?? $shown->name ?? '') ?: plain($name),
        'og:description' => $description,
        'og:url' => link_to($shown) ?: home_url('/'),
        'og:site_name' => plain($name),
        'og:image' => $picture ?: get_site_icon_url(),
        'article:published_time' => $is_article ? get_post_time('c', false, $post) : '',
        'article:modified_time' => $is_article ? get_post_modified_time('c', false, $post) : '',
    ]);
    return array_filter([
        '<meta[^>]+name=.?description' => $description ? meta('name', 'description', $description) : '',
        '<meta[^>]+og:title' => implode('', array_map(function ($key, $value) {
            return meta('property', $key, $value);
        }, array_keys($card), $card)),
        '<meta[^>]+twitter:card' => meta('name', 'twitter:card', $picture ? 'summary_large_image' : 'summary'),
    ]);
}

function picture_of($post) {
    preg_match('/<img [^>]*?src="(https?:[^"]+)"/', $post->post_content, $first);
    return get_the_post_thumbnail_url($post, 'large') ?: html_entity_decode($first[1] ?? '');
}

function account_tags() {
    $tags = [];
    foreach (array_merge(switched_on('proofs') ?: [], settings()['new_proofs']) as list($name, $value)) {
        $tags['<meta[^>]+' . preg_quote($value, '~')] = meta('name', $name, $value);
    }
    // Her own visits are not to be counted, and Google is not to learn of pages that only she can see.
    if (current_user_can('edit_posts')) {
        return $tags;
    }
    $has_content = !is_404() && !(is_singular() && post_password_required()); // AdSense's condition
    if ($has_content && ($id = switched_on('adsense'))) {
        $tags['<meta[^>]+google-adsense-account'] = meta('name', 'google-adsense-account', $id);
        $tags['<script[^<]+adsbygoogle\.js'] = wp_get_script_tag([
            'async' => true,
            'src' => "https://pagead2.googlesyndication.com/pagead/js/adsbygoogle.js?client=$id",
            'crossorigin' => 'anonymous',
        ]);
    }
    if ($id = switched_on('analytics')) { // Google's own plugin names the same account by a "GT-" id
        $tags['<script[^<]+(' . preg_quote($id, '~') . '|gtag/js\?id=GT-)'] =
            wp_get_script_tag(['async' => true, 'src' => "https://www.googletagmanager.com/gtag/js?id=$id"])
            . wp_get_inline_script_tag('window.dataLayer = window.dataLayer || []; function gtag() { dataLayer.push(arguments); } '
                . 'gtag("js", new Date()); gtag("config", ' . wp_json_encode($id) . ');');
    }
    return $tags;
}

function meta($attribute, $name, $content) {
    return sprintf("<meta %s=\"%s\" content=\"%s\">\n", $attribute, esc_attr($name), htmlspecialchars($content, ENT_QUOTES, 'UTF-8'));
}

function plain($html) {
    $text = wp_strip_all_tags(preg_replace('#<br\b|</(p|li|h\d|td)>#i', ' $0', $html));
    return trim(preg_replace('/[\s\x{a0}]+/u', ' ', html_entity_decode($text, ENT_QUOTES | ENT_HTML5, 'UTF-8')) ?? '');
}

function has_seo_plugin() {
    $constants = ['WPSEO_VERSION', 'RANK_MATH_VERSION', 'AIOSEO_VERSION', 'SEOPRESS_VERSION', 'THE_SEO_FRAMEWORK_VERSION', 'SLIM_SEO_VER', 'SQ_VERSION'];
    return (bool) array_filter($constants, 'defined');
}

// Hidden only between the head and the post's text, so that previews and the lists below the post keep it.
function show_featured_picture_once($post) {
    $file = get_attached_file(get_post_thumbnail_id($post));
    if (!preg_match(FILE_HASH, "$file", $hash) || !preg_match("/<img [^>]*$hash[0]/", $post->post_content)) {
        return;
    }
    $hide = function ($id, $owner) use ($post) {
        return $owner->ID === $post->ID && !doing_action('wp_head') ? 0 : $id;
    };
    add_filter('post_thumbnail_id', $hide, 10, 2);
    add_filter('the_content', function ($content) use ($post, $hide) {
        if (get_the_ID() === $post->ID && in_the_loop() && !doing_filter('get_the_excerpt')) {
            remove_filter('post_thumbnail_id', $hide);
        }
        return $content;
    });
}

// A stored link works under every permalink setting, but takes a redirect.
function with_direct_links($content) {
    $homes = implode('|', array_map(function ($home) { return preg_quote($home, '~'); }, homes()));
    return preg_replace_callback("~ href=\"(?:$homes)/(?:\?(\w+)=([\w%.-]+))?(?=[\"#])~", function ($link) {
        $address = isset($link[1]) ? link_to(linked_thing($link[1], $link[2])) ?: home_url("/?$link[1]=$link[2]") : home_url('/');
        return ' href="' . esc_url($address);
    }, $content) ?? $content;
}

// Never a post that is not public, whose permalink would tell its title.
function linked_thing($field, $value) {
    if ($taxonomy = ['category_name' => 'category', 'tag' => 'post_tag'][$field] ?? null) {
        return get_term_by('slug', $value, $taxonomy);
    }
    $queries = [];
    if (in_array($field, ['p', 'page_id'], true)) {
        $queries = [['post__in' => [(int) $value]]];
    } elseif (in_array($field, ['name', 'pagename'], true)) {
        $queries = [['post_name__in' => [$value]], ['meta_key' => '_wp_old_slug', 'meta_value' => $value]];
    }
    $types = ['name' => 'post', 'pagename' => 'page'][$field] ?? ['post', 'page'];
    foreach ($queries as $query) {
        if ($found = get_posts($query + ['post_type' => $types, 'post_status' => 'publish', 'numberposts' => 1])) {
            return $found[0];
        }
    }
    return null;
}

// An SEO plugin has its own sitemap, and its own setting for tags.
function without_thin_tag_in_index($robots) {
    $is_thin = is_tag() && get_queried_object()->count < FEWEST_POSTS_OF_A_TAG;
    return $is_thin && switched_on('thin_tags') && !has_seo_plugin() ? wp_robots_no_robots($robots) : $robots;
}

function without_thin_tags_in_sitemap($query, $taxonomy) {
    global $wpdb;
    if ($taxonomy === 'post_tag' && switched_on('thin_tags')) {
        $query['exclude'] = array_merge(wp_parse_id_list($query['exclude'] ?? []), $wpdb->get_col($wpdb->prepare(
            "SELECT term_id FROM $wpdb->term_taxonomy WHERE taxonomy = 'post_tag' AND count < %d", FEWEST_POSTS_OF_A_TAG
        )));
    }
    return $query;
}
