"""From a fetched page's bytes to a tree, as a browser reads them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from w3lib.encoding import html_to_unicode

from migrator.web.errors import ParseError
from migrator.web.reply import Reply
from processors.characters import one_line
from processors.dom.parsing import TooDeepError, parse_page
from processors.dom.query import Element

_CLOSED_ONLY_IN_XML = re.compile(r"<(script|style|title|iframe|textarea)\b([^<>]*)/>")
# Trackers put one in the head, from where the parser, which runs no script, would move it into the body.
_FRAME_WITHOUT_SCRIPTS = re.compile(r"<noscript>\s*<iframe\b[^<]*</iframe>", re.I)
_SHOWN = "not(ancestor::script or ancestor::style or ancestor::noscript or ancestor::template)"
_IN_A_FRAME = "ancestor::iframe or ancestor::noframes or ancestor::title"


def decoded_text(reply: Reply) -> str:
    text = html_to_unicode(reply.headers.get("Content-Type"), reply.body)[1]
    return _CLOSED_ONLY_IN_XML.sub(r"<\1\2></\1>", text) if reply.media_type.endswith("xml") else text


@dataclass(frozen=True)
class WebPage:
    reply: Reply

    @property
    def url(self) -> str:
        return self.reply.url

    @cached_property
    def tree(self) -> Element:
        try:
            return parse_page(_FRAME_WITHOUT_SCRIPTS.sub("<noscript>", decoded_text(self.reply)))
        except TooDeepError as error:
            raise ParseError(self.url, self.reply.status) from error

    @cached_property
    def meta(self) -> dict[str, list[str]]:
        """The contents of the meta tags, by their names in lower case."""
        tags: defaultdict[str, list[str]] = defaultdict(list)
        for tag in self.tree.iter("meta"):
            names = (one_line(tag.get(key, "")).lower() for key in ("property", "name", "http-equiv"))
            if content := one_line(tag.get("content", "")):
                for name in dict.fromkeys(filter(None, names)):
                    tags[name].append(content)
        return dict(tags)

    @cached_property
    def title(self) -> str:
        """A drawing has titles of its own, such as "Close"."""
        titles = self.tree.xpath("//title[not(ancestor::svg)]")
        return next(filter(None, (one_line("".join(title.itertext())) for title in titles)), "")

    @cached_property
    def text_length(self) -> int:
        """Of what the page shows without running a script."""
        return len(one_line(" ".join(self.tree.xpath(f"//text()[{_SHOWN} and not({_IN_A_FRAME})]"))))

    @property
    def has_card(self) -> bool:
        """Whether it says how a link to it should look."""
        return "og:title" in self.meta or "twitter:title" in self.meta
