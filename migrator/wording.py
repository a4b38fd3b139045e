"""Lists and sizes as messages spell them."""

from collections.abc import Sequence


def listed(values: Sequence[object], most: int | None = None) -> str:
    shown = values[:most]
    return ", ".join(map(str, shown)) + (", ..." if len(shown) < len(values) else "")


def size(count: int) -> str:
    for unit, factor in (("GB", 1024**3), ("MB", 1024**2)):
        if count >= factor:
            return f"{count / factor:.1f} {unit}"
    return f"{-(-count // 1024)} KB"
