<?php
// A test chooses these in choices.json, beside WordPress's folder.
$host = dirname(__DIR__);
$choices = json_decode(file_get_contents("$host/choices.json"));

define('WP_HOME', "http://{$_SERVER['HTTP_HOST']}");
define('WP_SITEURL', WP_HOME . $choices->folder);
define('WP_ENVIRONMENT_TYPE', 'local'); // application passwords without https
define('DISABLE_WP_CRON', true);

define('DB_HOST', "localhost:$host/mariadb.sock");
define('DB_NAME', 'blog');
define('DB_USER', 'blog');
define('DB_PASSWORD', '');
define('DB_CHARSET', $choices->charset);
define('DB_COLLATE', '');
$table_prefix = 'wp_';

require_once ABSPATH . 'wp-settings.php';
