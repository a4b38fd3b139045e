"""`[##_Image|...|..._##]` and its kin, which Tistory expands on the page but can leave raw in a backup."""

import re

from processors.document import Document
from processors.dom.query import Element, excerpt
from processors.dom.text import enclose, substitute
from processors.dom.tree import make, move_content
from processors.marks import Role
from processors.notes import NoteKind

OLD_CODE = NoteKind(
    "OldCode",
    "The post held Tistory's code {code} in place of a picture or file. "
    "The address was rebuilt from the code, so check that it works.",
)

_CODE = re.compile(
    r"\[##_(?P<kind>[123][CLR]|Image(?:Grid|Slide)?|Gallery|iMazing|File|Jukebox)\|(?P<fields>.{1,8000}?)_##\]",
    re.S,
)
_FILE = re.compile(r"kage@(?P<path>[^|,\s]+)|(?:cfile\d+\.uf@|t/cfile@)(?P<key>\w+)(?:\.\w+)?")
_PICTURE = re.compile(r"\.(?:jpe?g|jfif|png|gif|webp|bmp)\b|filemime=.image/", re.I)
_FLOATS = {"1L": "floatLeft", "1R": "floatRight"}


def expand_old_codes(document: Document) -> None:
    def expand(code: re.Match[str]) -> Element:
        if not _FILE.search(code["fields"]):
            return make("span", code[0])
        document.note(OLD_CODE(code=excerpt(code[0])))
        return _figure(code["kind"], code["fields"])

    substitute(document.root, _CODE, expand)


def _figure(kind: str, fields: str) -> Element:
    files = list(_FILE.finditer(fields))
    if kind in ("File", "Jukebox") or not (kind.startswith("Image") or _PICTURE.search(fields)):
        name = _value(fields, "filename")
        return make(
            "div", *(_attachment(_address(file), name or file[0].rpartition("/")[2]) for file in files)
        )
    width = _value(fields, "width") if len(files) == 1 else ""
    pictures = [make("img", src=_address(file), width=width, alt=_value(fields, "alt")) for file in files]
    figure = make("figure", *pictures, make("figcaption", _caption(fields)))
    floated = re.search("float(?:Left|Right)", fields)
    figure.set("class", floated[0] if floated else _FLOATS.get(kind, "alignCenter"))
    return figure


def _attachment(address: str, name: str) -> Element:
    figure = make("figure", make("a", name, href=address))
    figure.set("class", "fileblock")
    return figure


def _address(file: re.Match[str]) -> str:
    if file["path"]:
        return f"https://blog.kakaocdn.net/dn/{file['path']}"
    return f"https://t1.daumcdn.net/cfile/tistory/{file['key']}"


def _value(fields: str, name: str) -> str:
    """Settings are HTML attributes in the older codes and JSON in the newer."""
    match = re.search(rf'(?<![\w-]){name}"?[=:](?:"((?:[^"\\]|\\.)*)"|(\d+))', fields)
    return (match[1] or match[2] or "").replace('\\"', '"') if match else ""


def _caption(fields: str) -> str:
    setting = re.compile(r'\w="|^\{|^(?:CDM|[\d.]+|(?:align|float)[A-Z]\w+|widthContent)$')
    free = [field for field in fields.split("|") if not (_FILE.search(field) or setting.search(field))]
    return _value(fields, "caption") or " / ".join(dict.fromkeys(filter(str.strip, free)))


def link_footnotes(document: Document) -> None:
    items = []
    for count, (span, _) in enumerate(enclose(document.root, r"\[footnote\]", r"\[/footnote\]"), 1):
        # An archive page shows several posts, so the ids hold the post's number.
        note_id, mark_id = f"fn-{document.number}-{count}", f"fnref-{document.number}-{count}"
        items.append(make("li", move_content(span, make("span")), " ", make("a", "↑", href=f"#{mark_id}")))
        items[-1].set("id", note_id)
        span.append(make("sup", make("a", str(count), id=mark_id, href=f"#{note_id}")))
    if items:
        document.root.extend([make("hr"), make("ol", *items, role=Role.FOOTNOTES)])
