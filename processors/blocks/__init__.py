"""Clean HTML to block markup. Only this package writes block comments."""
