"""Delivery as files for WordPress's importer."""
