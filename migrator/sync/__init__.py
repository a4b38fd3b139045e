"""What should be on the site, and how it gets there."""
