<?php
// A must-use plugin: the site sends no mail, and requests only to this machine.

$is_local = fn($url) => in_array(parse_url($url, PHP_URL_HOST), ['127.0.0.1', 'localhost'], true);

add_filter('wp_hash_password_options', fn() => ['cost' => 4]); // XML-RPC checks the password at every call
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_option_show_avatars', '__return_zero');
add_filter('pre_http_request', fn($answer, $options, $url) => $is_local($url) && !wp_installing()
    ? $answer
    : new WP_Error('http_request_failed', 'The test site is offline.'), 10, 3);
remove_action('wp_head', 'print_emoji_detection_script', 7); // it loads pictures from s.w.org

// Lets the importer download attachments from a test's own server.
add_filter('http_request_host_is_external', fn($allowed, $host, $url) => $is_local($url), 10, 3);
add_filter('http_allowed_safe_ports', fn($ports, $host, $url) => [parse_url($url, PHP_URL_PORT)], 10, 3);
