"""Runs a body through the chain and the block writer, with a made-up blog around it."""

from dataclasses import dataclass

import lxml.html

from processors.blocks.writer import write_blocks
from processors.chain import ChainOptions, build_chain
from processors.document import Document, parse
from processors.ports import AddressMap, FileAddress

ADDRESSES = AddressMap(
    blogs=("https://myblog.tistory.com", "https://blog.example"),
    home="https://new.example/",
    posts={2: "https://new.example/?name=second", 3: None, 4: "https://new.example/?name=twin", 5: "https://new.example/?name=twin-2"},
    titles={2: "둘째 글: C++ (상)", 3: "일기", 4: "같은 제목", 5: "같은 제목"},
    entries={"확인된-주소": 5},
    categories={("여행",): "https://new.example/?category_name=travel", ("여행", "섬 마을"): "https://new.example/?category_name=island"},
    tags={"c++": "https://new.example/?tag=cpp", "텃밭 일": "https://new.example/?tag=garden"},
    guestbook="https://new.example/?pagename=guestbook",
)  # fmt: skip


def take_from_backup(address, *, embedded):
    if address.startswith("data:"):
        return "pasted.png"
    return address.rpartition("/")[2] if address.startswith("./") and "missing" not in address else None


def uploaded(name):
    return FileAddress(f"https://new.example/uploads/{name}")


@dataclass
class Converted:
    document: Document
    markup: str

    @property
    def kinds(self):
        return [note.kind.name for note in self.document.notes]

    @property
    def tree(self):
        parser = lxml.html.HTMLParser(huge_tree=True)
        return lxml.html.document_fromstring(f"<body>{self.markup}</body>", parser).body


def convert(
    body,
    *,
    fetch=None,
    fetch_gist=None,
    take_file=take_from_backup,
    addresses=ADDRESSES,
    address_of=uploaded,
    is_filtered=False,
    **options,
):
    document = parse(7, body)
    for processor in build_chain(
        take_file=take_file,
        fetch_metadata=fetch,
        fetch_gist=fetch_gist,
        addresses=addresses,
        options=ChainOptions(**options),
    ):
        processor(document)
    return Converted(document, write_blocks(document, address_of, is_filtered=is_filtered))
