"""The command line: options, wording and signals. Nothing else prints."""

from migrator.cli.entry import main

__all__ = ["main"]
