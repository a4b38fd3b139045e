"""`log.jsonl`: one JSON event a line, its fields at the top level."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

_ALSO_ENDS_A_LINE = re.compile("[\x85\u2028\u2029]")

_logger = logging.getLogger("tistory2wp")
_logger.addHandler(logging.NullHandler())
_logger.setLevel(logging.INFO)
_logger.propagate = False


def info(event: str, **fields: object) -> None:
    _logger.info(event, extra={"fields": fields})


def warning(event: str, error: BaseException | None = None, **fields: object) -> None:
    """The stack of `error` is written only under `--verbose`."""
    _logger.warning(event, exc_info=error, extra={"fields": fields})


class _JsonLines(logging.Formatter):
    def __init__(self, with_stacks: bool) -> None:
        super().__init__()
        self._with_stacks = with_stacks

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        event = {"timestamp": time, "level": record.levelname.lower(), "event": record.msg}
        event |= vars(record)["fields"]
        if record.exc_info and self._with_stacks:
            event["stack"] = self.formatException(record.exc_info)
        line = json.dumps(event, ensure_ascii=False, default=str)
        return _ALSO_ENDS_A_LINE.sub(lambda end: f"\\u{ord(end[0]):04x}", line)


@contextmanager
def logging_to(path: Path, *, verbose: bool) -> Iterator[None]:
    handler = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace", delay=True)
    handler.setFormatter(_JsonLines(verbose))
    logging.raiseExceptions = False  # a full disk is reported by the work itself, in one sentence
    _logger.addHandler(handler)
    try:
        yield
    finally:
        _logger.removeHandler(handler)
        handler.close()
