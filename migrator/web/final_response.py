"""http.client skips `100 Continue` alone, and would take a CDN's `103 Early Hints` for the reply."""

from http.client import HTTPResponse


class FinalResponse(HTTPResponse):
    def begin(self) -> None:
        super().begin()
        while 102 <= self.status < 200:
            self.headers = None  # type: ignore[assignment]  # which is how it knows that none were read
            super().begin()
