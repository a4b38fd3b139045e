<?php
// Pretty permalinks for PHP's built-in server.
$path = __DIR__ . rtrim(rawurldecode(strtok($_SERVER['REQUEST_URI'], '?')), '/');
if (is_file(is_dir($path) ? "$path/index.php" : $path)) {
    return false;
}
$_SERVER = ['SCRIPT_NAME' => '/index.php', 'PHP_SELF' => '/index.php', 'PATH_INFO' => ''] + $_SERVER;
require __DIR__ . '/index.php';
