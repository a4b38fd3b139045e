"""Code that was typed into a sentence becomes inline code.

Anywhere else WordPress makes a dash of `--rm` and curls the quotes of `print("a")`, and neither then runs.
"""

import re

from processors.document import Document
from processors.dom.query import Element, raw_text, role_of
from processors.dom.tree import make
from processors.flow.prose import TEXT_BLOCKS, is_in_bookmark, pieces_outside_code
from processors.marks import Role

_STRING = r"""(?:"[^"]{0,200}"|'[^']{0,200}')"""
_NAME = r"\b[A-Za-z_][\w.-]{0,60}"
_ARGUMENTS = r"""[^()\[\]"']{0,100}"""
_CODE = re.compile(
    rf"(?<![\w-])--?[a-z][\w-]*[ =]{_STRING}"  # -m "text"
    r"|(?:\b\w{1,60}|<!)?(?<!-)--(?!-)(?:>|[\w-]*(?:=[!-~]*[\w/*])?)"  # --rm, i--, -->; more make a rule
    rf"|{_NAME}(?:={_STRING}|[(\[](?:{_ARGUMENTS}{_STRING}){{1,9}}{_ARGUMENTS}[)\]])",  # a="b", f("a")
    re.A,
)
_QUICK_LOOK = re.compile(r"""--|["'](?:(?<=[(\[=,a-z] .)|(?<=[(\[=,].))""")


def set_typed_code_apart(document: Document) -> None:
    for block in list(document.root.iter(*TEXT_BLOCKS)):
        if _QUICK_LOOK.search(raw_text(block)) and _may_hold_code(block):
            for piece in list(pieces_outside_code(block)):
                piece.splice([(*code.span(), make("code", code[0])) for code in _CODE.finditer(piece.text)])


def _may_hold_code(block: Element) -> bool:
    return role_of(block) in (Role.CARD_TITLE, Role.CARD_DESCRIPTION) or not is_in_bookmark(block)
