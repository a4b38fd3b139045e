"""Whether a post on the site is what the backup converts to."""
