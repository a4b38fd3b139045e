"""Word writes a bullet or an arrow as a letter in Wingdings. Typefaces go, so it becomes the sign itself."""

from processors.document import Document
from processors.dom.css import style_of
from processors.dom.query import text_of, values_of

_SIGNS = dict(zip("lnquv§ØüûþàßèçJL", "●■❑◆❖▪➢✓✗☑→←➔⬅☺☹", strict=True))
_PRIVATE_BLOCK = 0xF000  # where Windows has the same letters a second time
_SPELLINGS = {ord(letter) + block: sign for letter, sign in _SIGNS.items() for block in (0, _PRIVATE_BLOCK)}


def spell_out_wingdings(document: Document) -> None:
    """Only a lone letter: words in that typeface are an accident, and phones showed them as words."""
    if "ingdings" not in "".join(values_of(document.root, "style")):
        return
    for node in document.root.iter("span"):
        if style_of(node).get("font-family", "").strip("'\"") == "wingdings" and len(text_of(node)) == 1:
            for part in node.iter():
                part.text = part.text and part.text.translate(_SPELLINGS)
