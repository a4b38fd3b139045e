"""`redirects/`: rules that lead each old address to its post."""
