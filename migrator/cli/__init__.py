"""The command line: options, wording and signals. Nothing else prints."""

from migrator.cli.entry import main as main
