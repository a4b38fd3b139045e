"""Everything that touches the world. Internal: the product is the command line."""

__version__ = "0.2.0"
