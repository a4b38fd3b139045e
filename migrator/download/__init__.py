"""Saves a live blog's public posts in the layout of a backup. None of it is an official interface."""
