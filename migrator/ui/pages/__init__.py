"""A module for each step, one for work under way, and one for the files that runs write."""
