"""Each module rewrites one thing that Tistory posts hold, such as a bookmark, as plain HTML with a role."""
