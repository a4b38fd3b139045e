"""Which posts, files and terms on a site are a migration's, and what may be done with them."""
