from pathlib import Path

CACHE = "cache/shrunk"


class Shrinker:
    def __init__(self, folder: Path, width: int) -> None:
        self.width = width
