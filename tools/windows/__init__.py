"""The portable zip for Windows: its builder, its launchers and its locked packages."""
