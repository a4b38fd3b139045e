"""The settings, and what people type to give them."""
