"""A front end for calling the engine directly."""

import threading
from contextlib import contextmanager

from migrator.cli.remedies import REMEDIES
from migrator.i18n import note_text, use_remedies
from migrator.run.front_end import Table


class FakeFrontEnd:
    verbose = False

    def __init__(self, login=None, agrees=True, cancel_after=None, cancel_in=""):
        use_remedies(REMEDIES)
        self.stopping = threading.Event()
        self.told, self.questions = [], []
        self._cancel_in = cancel_in
        self._login, self._agrees, self._cancel_after = login, agrees, cancel_after

    @contextmanager
    def progress(self, label):
        yield (
            lambda done, total: (
                done == self._cancel_after and self._cancel_in in label and self.stopping.set()
            )
        )

    def tell(self, news, *, is_warning=False):
        self.told.append(news if isinstance(news, Table) else note_text(news))

    def confirm(self, question):
        self.questions.append(note_text(question))
        return self._agrees

    def login(self, user):
        return self._login
