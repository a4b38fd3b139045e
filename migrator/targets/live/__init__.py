"""Delivery to a live site, by REST or XML-RPC."""
