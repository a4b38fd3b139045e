<?php
/**
 * Plugin Name: Tistory redirects
 * Description: 티스토리의 옛 주소, 검색 결과, 광고 설정을 새 블로그로 이어 줍니다. Carries a Tistory blog's old addresses, search results and accounts over to this site.
 * Version: 2
 * Requires PHP: 7.2
 * Update URI: false
 *
 * tistory2wp writes the two data files: blog.php, which every page reads, and addresses.php.
 */

namespace TistoryRedirects;

defined('ABSPATH') || exit;

require __DIR__ . '/pages.php';
require __DIR__ . '/posts.php';
require __DIR__ . '/settings.php';

add_action('wp', __NAMESPACE__ . '\redirect', PHP_INT_MIN); // before WordPress, or a plugin, handles a 404

function data($file) {
    static $read = [];
    return $read[$file] ?? $read[$file] = json_decode(file(__DIR__ . "/$file.php")[1], true);
}

function redirect() {
    $asked = path_of($_SERVER['REQUEST_URI']);
    if (is_string($_GET['tistory'] ?? null)) { // a link of the notice on the old blog
        return go_to(target(wp_unslash($_GET['tistory']), false));
    }
    $folder = preg_quote(untrailingslashit(path_of(home_url())), '#');
    $old_form = "#^(?:$folder)?(?:/m)?(?:/notice|/post(?:/view/id)?)?"
        . '/(\d+|m|rss|notice|guestbook|(?:entry|pages|category|tag|archive|search)(?:/.*?)?)(?:/comments)?/?$#s';
    if (!preg_match($old_form, $asked, $found)) {
        return;
    }
    // An address that is still in use stays. Every target is such an address, so nothing can loop.
    $shown = link_to(get_queried_object());
    if ($asked === path_of($shown) || is_search() || (is_year() && substr($asked, -1) === '/')) {
        return;
    }
    go_to(target($found[1], !$shown) ?: ($shown || is_archive() ? '' : general_target($found[1])));
    if (is_404() && is_numeric($found[1])) { // WordPress would offer any post whose slug starts like it
        remove_action('template_redirect', 'redirect_canonical');
    }
}

function go_to($address) {
    if ($address && wp_redirect($address, 301, 'Tistory redirects')) {
        exit;
    }
}

// For the address of a post, a category or a tag.
function target($path, $may_guess) {
    $data = data('addresses');
    $letters = preg_replace('/[^\pL\pN]/u', '', strtolower($path));
    $old = $data['paths'][md5($path)] ?? ($may_guess ? $data['letters'][md5("$letters")] ?? null : null);
    $old = is_numeric($path) ? (int) $path : $old;
    if (is_array($old)) {
        return link_to(get_term_by('slug', $old['slug'], $old['taxonomy']) ?: renamed_category($old));
    }
    $post = $old === null ? null : moved_post($old);
    return $post && $post->post_status === 'publish' ? link_to($post) : '';
}

// For an address that every Tistory blog has.
function general_target($path) {
    list($section, $rest) = explode('/', $path, 2) + ['', ''];
    if ($section === 'archive' && preg_match('#^([1-9]\d{3})/?(0[1-9]|1[0-2])?#', $rest, $date)) {
        return isset($date[2]) ? get_month_link($date[1], $date[2]) : get_year_link($date[1]);
    }
    if ($section === 'search' && $rest !== '') {
        return home_url('/?s=' . rawurlencode(strtr($rest, '+', ' ')));
    }
    if ($path === 'rss') {
        return get_feed_link();
    }
    return in_array($path, ['m', 'entry', 'notice', 'category', 'tag', 'archive', 'search'], true) ? home_url('/') : '';
}

// By its date, which is quick and outlives the mark in its first block; else by that mark.
function moved_post($number) {
    global $wpdb;
    $select = "SELECT ID FROM $wpdb->posts WHERE post_type IN ('post', 'page') AND post_status != 'trash' AND";
    $best = "ORDER BY post_status = 'publish' DESC, post_content LIKE %s DESC LIMIT 1";
    $mark = containing(data('blog')['mark'] . "$number,");
    $date = data('addresses')['dates'][$number] ?? null;
    $id = $date ? $wpdb->get_var($wpdb->prepare(
        "$select post_date_gmt = %s AND (post_content LIKE %s OR post_content NOT LIKE %s) $best",
        $date, containing("\"post\":$number,"), containing('"tistory2wp":'), $mark
    )) : null;
    $id = $id ?: $wpdb->get_var($wpdb->prepare("$select post_content LIKE %s $best", $mark, $mark));
    return $id ? get_post($id) : null;
}

// A category with a new slug is the one that its post is in now, or one above that.
function renamed_category($old) {
    $post = isset($old['post']) ? moved_post($old['post']) : null;
    $category = $post ? get_the_category($post->ID)[0] ?? null : null;
    $line = $category ? array_merge([$category->term_id], get_ancestors($category->term_id, 'category')) : [];
    return $line ? get_term($line[$old['above']] ?? end($line)) : null;
}

function is_public($post) {
    return $post->post_status === 'publish' && $post->post_password === '';
}

function containing($text) {
    return '%' . $GLOBALS['wpdb']->esc_like($text) . '%';
}

function link_to($thing) {
    return $thing instanceof \WP_Term ? get_term_link($thing) : ($thing instanceof \WP_Post ? get_permalink($thing) : '');
}

function path_of($address) {
    return rawurldecode(preg_replace('#^https?://[^/?]*|\?.*#s', '', $address));
}
