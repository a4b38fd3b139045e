"""`redirects/`: the plugin and the rule files, which lead each old address to its post."""
