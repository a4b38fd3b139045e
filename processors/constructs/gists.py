"""A Gist was drawn by GitHub's script. It becomes its link, beneath its code where that can be fetched."""

import re
from urllib.parse import urlencode

from processors.characters import one_line, xml_safe
from processors.constructs.code import code_block
from processors.constructs.embeds import EMBED_LINKED
from processors.document import Document
from processors.dom import urls
from processors.dom.query import BLANKS, Element
from processors.dom.tree import make, replace
from processors.marks import Role
from processors.ports import FetchGist, GistFile

_GIST = re.compile(r"(https?://gist\.github\.com/[\w/-]+)\.(?:js|pibb)\b", re.A)


def convert_gists(fetch_gist: FetchGist | None, document: Document) -> None:
    for node in list(document.root.iter("script", "iframe")):
        if page := _GIST.match(source := urls.tidy(node.get("src", ""))):
            files = _files(fetch_gist, document, page[1], urls.query_of(source).get("file", ""))
            replace(node, *_as_code(files), make("p", make("a", page[1], href=page[1])))


def _files(fetch_gist: FetchGist | None, document: Document, page: str, only: str) -> list[GistFile]:
    """Those that are code. GitHub draws notebooks, tables and Markdown otherwise."""
    gist = fetch_gist and fetch_gist(f"{page}?{urlencode({'file': only})}" if only else page)
    files = [file for file in gist.files if file.code.strip(BLANKS)] if gist else []
    if not (gist and files and len(files) == len(gist.files)):
        document.note(EMBED_LINKED(url=page))
    if gist and gist.error:
        document.note(gist.error)
    return files


def _as_code(files: list[GistFile]) -> list[Element]:
    group = make("div", role=Role.GIST)
    for file in files:
        if len(files) > 1:
            group.append(make("p", make("code", one_line(file.name))))
        group.append(code_block(xml_safe(file.code), file.language))
    return [group] if files else []
