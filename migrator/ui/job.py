"""One run of the engine, in a thread of its own, and the front end that it talks to."""

import logging
import math
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum, auto
from queue import SimpleQueue
from typing import NamedTuple

from migrator.config.settings import Settings
from migrator.errors import RunStoppedError, UserError, disk_trouble
from migrator.i18n import _, note_text
from migrator.model import Login
from migrator.run.check import kinds_of_finding
from migrator.run.front_end import Advance, Table
from processors.notes import Note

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


@dataclass(frozen=True)
class Task:
    """What a button starts. Its texts are not translated yet, since the language can change."""

    title: str
    page: str
    """The endpoint that shows how it ended."""
    run: Callable[[Settings, "Job"], object]
    agree: str = ""
    """The label of the button that gives consent."""
    on_consent: Callable[[Settings], None] | None = None


class JobStatus(StrEnum):
    RUNNING = auto()
    DONE = auto()
    STOPPED = auto()
    FAILED = auto()


class News(NamedTuple):
    content: str | Table
    is_warning: bool


@dataclass(frozen=True)
class Question:
    """Its key goes into the form, so that a tab left open cannot answer a later question."""

    text: str | None
    """None asks for the login."""
    is_offer: bool = False
    """The work goes on whatever the answer."""
    key: str = field(default_factory=secrets.token_hex)
    replies: SimpleQueue[Login | bool] = field(default_factory=SimpleQueue)


class Job:
    verbose = True  # a page has room for every difference, and the log should be fit for a bug report

    def __init__(self, task: Task, settings: Settings, login: Login | None) -> None:
        self.task = task
        self.settings = settings
        self.key = secrets.token_hex()
        self.stopping = threading.Event()
        self.status = JobStatus.RUNNING
        self.stage: Progress | None = None
        self.question: Question | None = None
        self.news: list[News] = []
        self.latest = ""
        """What was told since the work last moved on, such as what it is waiting for."""
        self.result: object = None
        self.problem = ""
        self.site_findings: set[str] = set()
        self.is_stopped_by_user = False
        self.thread = threading.Thread(target=self._run, daemon=True)
        self._login = login
        self._lock = threading.Lock()

    @property
    def had_wrong_password(self) -> bool:
        return "WrongPassword" in self.site_findings

    def answer(self, key: str, reply: Login | bool) -> bool:
        """Says whether that question was still open."""
        with self._lock:
            if not (self.question and self.question.key == key):
                return False
            self.question.replies.put(reply)
            self.question = None
            return True

    def stop(self) -> None:
        with self._lock:
            self.is_stopped_by_user = True
            self.stopping.set()
            question = self.question
        if question:
            self.answer(question.key, False)

    @contextmanager
    def progress(self, label: str) -> Iterator[Advance]:
        self.stage = stage = Progress(label)
        self.latest = ""

        def advance(done: int, total: int) -> None:
            self.latest = ""
            stage.advance(done, total)

        try:
            yield advance
        finally:
            self.stage = None

    def tell(self, news: Note | str | Table, *, is_warning: bool = False) -> None:
        self.latest = "" if isinstance(news, Table) else note_text(news)
        self.news.append(News(news if isinstance(news, Table) else self.latest, is_warning))

    def confirm(self, question: Note | str) -> bool:
        agrees = self._ask(Question(note_text(question))) is True
        if agrees:
            self.news, self.latest = [], ""  # it has been read
            if self.task.on_consent:
                self.task.on_consent(self.settings)
        return agrees

    def offer(self, question: Note | str) -> bool:
        return self._ask(Question(note_text(question), is_offer=True)) is True

    def login(self, user: str | None) -> Login:
        reply = self._login or self._ask(Question(None))
        if not isinstance(reply, Login):
            raise RunStoppedError("")
        self._login = reply
        return reply

    def _ask(self, question: Question) -> Login | bool:
        with self._lock:
            if self.is_stopped_by_user:
                return False
            self.question = question
        return question.replies.get()

    def _run(self) -> None:
        try:
            self.result = self.task.run(self.settings, self)
        except UserError as error:
            self.problem, self.site_findings = str(error), kinds_of_finding(error)
        except OSError as error:
            self.problem = disk_trouble(error)
        except Exception as error:
            logging.getLogger(__name__).exception(self.task.title)
            self.problem = fault_text(error)
        else:
            self.status = JobStatus.DONE
            return
        self.status = JobStatus.STOPPED if self.is_stopped_by_user else JobStatus.FAILED


def fault_text(error: BaseException) -> str:
    message = _(
        "A fault in tistory2wp stopped this ({reason}). It is safe to try again. If it happens again, please "
        "report it with the text in the black window."
    )
    return message.format(reason=type(error).__name__)
