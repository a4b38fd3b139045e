"""What linked pages say of themselves: fetched for bookmarks, and stored between runs."""
