"""From a fetched page's bytes to text."""

import warnings
from collections.abc import Sequence

from bs4 import BeautifulSoup, UnicodeDammit, UnusualUsageWarning
from bs4.filter import SoupStrainer

from migrator.web.reply import Reply

# Advice for programmers, which a page that looks like XML or like an address would print to the user.
warnings.filterwarnings("ignore", category=UnusualUsageWarning)


def decoded_text(reply: Reply) -> str:
    # A capped page may end in half a character, which would rule out its true encoding.
    data = reply.body[: reply.body.rfind(b">") + 1] if reply.truncated else reply.body
    return UnicodeDammit(data, ["utf-8", "cp949"], is_html=True).unicode_markup or ""


def soup_of(reply: Reply, only: Sequence[str] = ()) -> BeautifulSoup:
    """With `only`, just the elements of those names and what they hold, which is much quicker."""
    return BeautifulSoup(decoded_text(reply), "lxml", parse_only=SoupStrainer(only) if only else None)
