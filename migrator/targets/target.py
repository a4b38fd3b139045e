"""Moved to sync/target.py."""

from migrator.sync.target import Delivery, Standing, Target

__all__ = ["Delivery", "Standing", "Target"]
