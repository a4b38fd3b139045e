"""Names that have moved."""

from migrator.wordpress.rest_client import Deleted, Identified, Raw

__all__ = ["Deleted", "Identified", "Raw"]
