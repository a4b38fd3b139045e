"""The pages of the five steps, and those for work under way and the files that it writes."""
