"""How far a stage has come, and how long the rest will take."""

import math
import time
from collections import deque
from collections.abc import Callable

from migrator.i18n import _

# A resumed move races through what was sent before, so only the recent pace foretells the rest.
_RECENT_SECONDS = 60
_SECONDS_BEFORE_A_GUESS = 3


class Progress:
    def __init__(self, label: str, clock: Callable[[], float] = time.monotonic) -> None:
        self.label = label
        self.done = self.total = 0
        self._seconds_left: float | None = None
        self._clock = clock
        self._recent: deque[tuple[float, int]] = deque()

    def advance(self, done: int, total: int) -> None:
        now = self._clock()
        while len(self._recent) > 1 and now - self._recent[0][0] > _RECENT_SECONDS:
            self._recent.popleft()
        self._recent.append((now, done))
        since, done_before = self._recent[0]
        if now - since >= _SECONDS_BEFORE_A_GUESS and done > done_before:
            self._seconds_left = (total - done) * (now - since) / (done - done_before)
        self.done, self.total = done, total

    @property
    def time_left(self) -> str:
        if self._seconds_left is None:
            return ""
        if self._seconds_left < 60:
            return _("Less than a minute left")
        hours, minutes = divmod(math.ceil(self._seconds_left / 60), 60)
        message = _("About {hours} h {minutes} min left") if hours else _("About {minutes} min left")
        return message.format(hours=hours, minutes=minutes)
