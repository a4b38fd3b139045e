"""`[footnote]...[/footnote]` becomes a number that links to a list at the end of the post, and back."""

from processors.document import Document
from processors.dom.brackets import enclose
from processors.dom.tree import make, move_content
from processors.marks import Role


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
