"""What is decided for the whole backup before any post is converted."""
