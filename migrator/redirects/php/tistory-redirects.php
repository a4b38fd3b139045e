<?php
/**
 * Plugin Name: Tistory redirects
 * Description: 티스토리의 옛 주소를 지금의 고유주소로 연결합니다. Leads old Tistory addresses to their present permalinks.
 * Requires PHP: 7.2
 * Update URI: false
 */

namespace TistoryRedirects;

defined('ABSPATH') || exit;

add_action('template_redirect', __NAMESPACE__ . '\redirect', 0); // before WordPress guesses by itself

function redirect() {
    $asked = path_of($_SERVER['REQUEST_URI']);
    $folder = preg_quote(untrailingslashit(path_of(home_url())), '#');
    $old_form = "#^(?:$folder)?(?:/m)?(?:/notice|/post(?:/view/id)?)?/(\d+|m|rss|guestbook|(?:entry|pages|category|tag)(?:/.*?)?)"
        . '(?:/comments)?/?$#s';
    // An address that is still in use stays. Every target is such an address, so nothing can loop.
    $shown = link_to(get_queried_object());
    if (!preg_match($old_form, $asked, $found) || $asked === path_of($shown) || (is_year() && substr($asked, -1) === '/')) {
        return;
    }
    if ($target = target($found[1], !$shown)) {
        wp_redirect($target, 301, 'Tistory redirects');
        exit;
    }
    if (is_404() && is_numeric($found[1])) { // WordPress would offer any post whose slug starts like it
        remove_action('template_redirect', 'redirect_canonical');
    }
}

function target($path, $may_guess) {
    if (in_array($path, ['m', 'category', 'tag'], true)) {
        return home_url('/');
    }
    if ($path === 'rss') {
        return get_feed_link();
    }
    $data = json_decode(file(__DIR__ . '/addresses.php')[1], true) + json_decode(file(__DIR__ . '/blog.php')[1], true);
    $letters = preg_replace('/[^\pL\pN]/u', '', strtolower($path));
    $old = $data['paths'][md5($path)] ?? ($may_guess ? $data['letters'][md5("$letters")] ?? null : null);
    $old = is_numeric($path) ? (int) $path : $old;
    if (is_array($old)) {
        return link_to(get_term_by('slug', $old['slug'], $old['taxonomy']) ?: renamed_category($old, $data));
    }
    $post = $old === null ? null : migrated_post($old, $data);
    return $post && $post->post_status === 'publish' ? link_to($post) : '';
}

// By its date, which is quick and outlives the mark in its first block; else by that mark.
function migrated_post($number, $data) {
    global $wpdb;
    $holding = function ($text) use ($wpdb) { return '%' . $wpdb->esc_like($text) . '%'; };
    $select = "SELECT ID FROM $wpdb->posts WHERE post_type IN ('post', 'page') AND post_status != 'trash' AND";
    $best = "ORDER BY post_status = 'publish' DESC, post_content LIKE %s DESC LIMIT 1";
    $mark = $holding($data['mark'] . "$number,");
    $id = isset($data['dates'][$number]) ? $wpdb->get_var($wpdb->prepare(
        "$select post_date_gmt = %s AND (post_content LIKE %s OR post_content NOT LIKE %s) $best",
        $data['dates'][$number], $holding("\"post\":$number,"), $holding('"tistory2wp":'), $mark
    )) : null;
    $id = $id ?: $wpdb->get_var($wpdb->prepare("$select post_content LIKE %s $best", $mark, $mark));
    return $id ? get_post($id) : null;
}

// A category with a new slug is the one that its post is in now, or one above that.
function renamed_category($old, $data) {
    $post = isset($old['post']) ? migrated_post($old['post'], $data) : null;
    $category = $post ? get_the_category($post->ID)[0] ?? null : null;
    $line = $category ? array_merge([$category->term_id], get_ancestors($category->term_id, 'category')) : [];
    return $line ? get_term($line[$old['above']] ?? end($line)) : null;
}

function link_to($thing) {
    return $thing instanceof \WP_Term ? get_term_link($thing) : ($thing instanceof \WP_Post ? get_permalink($thing) : '');
}

function path_of($address) {
    return rawurldecode(preg_replace('#^https?://[^/?]*|\?.*#s', '', $address));
}
