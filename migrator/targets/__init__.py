"""Where converted posts go: import files, a live site, or nowhere."""
