"""Code that names no language gets the one that the blogger chose."""

from dataclasses import dataclass

from processors.constructs.code import language_class
from processors.document import Document
from processors.marks import DETAIL


@dataclass(frozen=True)
class DefaultLanguage:
    language: str

    def __call__(self, document: Document) -> None:
        for code in document.root.iter("pre"):
            if not code.get(DETAIL):
                code.set(DETAIL, language_class(self.language))
                document.count_hit("code_language")
