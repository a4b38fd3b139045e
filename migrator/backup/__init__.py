"""Tistory's backup, read in place."""
