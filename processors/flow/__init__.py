"""From loose HTML to the few shapes that blocks have."""
