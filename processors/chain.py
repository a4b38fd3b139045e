"""The processors in order: the table of contents of the conversion."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from processors.blocks.writer import WRITERS
from processors.constructs.ads import frame_coupang_widgets, remove_ads
from processors.constructs.bookmark import AFFILIATE_HOSTS, BookmarkProcessor
from processors.constructs.code import extract_code, name_default_language
from processors.constructs.contents import fill_contents, mark_contents
from processors.constructs.drawings import (
    keep_diagram_sources,
    keep_words_of_drawings,
    note_backgrounds,
    remove_leftovers,
    spell_out_wingdings,
)
from processors.constructs.embeds import FRAME_HOSTS, convert_embeds
from processors.constructs.files import convert_attachments, take_files
from processors.constructs.folds import convert_folds, convert_handmade_folds
from processors.constructs.formulas import mark_formulas, restore_formulas
from processors.constructs.gists import convert_gists
from processors.constructs.hidden import remove_hidden
from processors.constructs.old_codes import expand_old_codes, link_footnotes
from processors.constructs.old_links import LinkProcessor
from processors.constructs.own_rules import mark_unwanted, remove_elements, remove_lines, replace_text
from processors.constructs.pictures import convert_pictures, form_galleries, remove_slide_controls
from processors.constructs.scripts import remove_scripts
from processors.constructs.style_sheets import apply_style_sheets
from processors.document import Document
from processors.dom.query import LISTS, role_of
from processors.flow.flatten import flatten
from processors.flow.paragraphs import (
    contain_floats,
    form_buttons,
    join_lines,
    let_long_words_wrap,
    settle_sizes,
)
from processors.marks import Role
from processors.ports import AddressMap, Delimiters, FetchGist, FetchMetadata, TakeFile
from processors.sanitise import sanitise

_HOLDERS = {
    *(*LISTS, "blockquote", "details", Role.FOOTNOTES, Role.CONTENTS),
    *(Role.BOX, Role.COLUMN, Role.COLUMNS, Role.GIST, Role.GROUP),
}


class ShapeError(Exception):
    """A fault in a processor, never in a post."""


def check_shape(document: Document) -> None:
    pending = [document.root]
    while pending:
        container = pending.pop()
        for node in container:
            kind = role_of(node) or str(node.tag)
            if kind not in WRITERS and (container.tag, kind) != ("details", "summary"):
                raise ShapeError(f"no block is written for {kind} in {container.tag!r}")
            if kind in _HOLDERS:
                pending.append(node)
        if text := "".join([container.text or "", *(node.tail or "" for node in container)]).strip():
            raise ShapeError(f"text stands between the blocks of {container.tag!r}: {text[:40]}")


Processor = Callable[[Document], None]


@dataclass(frozen=True)
class ChainOptions:
    extra_affiliate_hosts: tuple[str, ...] = ()
    extra_frame_hosts: tuple[str, ...] = ()
    saved_card_on_error: bool = False
    remove_elements: tuple[str, ...] = ()
    remove_lines: tuple[str, ...] = ()
    replace_text: tuple[tuple[str, str], ...] = ()
    code_language: str | None = None
    formula_blocks: bool = False
    drawn_formulas: tuple[Delimiters, ...] = ()
    """Those that the old blog drew. They become math even without `formula_blocks`."""


def build_chain(
    *,
    take_file: TakeFile,
    fetch_metadata: FetchMetadata | None,
    fetch_gist: FetchGist | None = None,
    addresses: AddressMap,
    options: ChainOptions,
) -> list[Processor]:
    affiliate_hosts = (*AFFILIATE_HOSTS, *options.extra_affiliate_hosts)
    return [
        # Set code apart.
        *_if(options.remove_elements, partial(mark_unwanted, options.remove_elements)),  # only marks
        apply_style_sheets,  # every later step reads only an element's own style
        keep_diagram_sources,
        extract_code,  # so that no later step takes what code says for a construct
        restore_formulas,  # reads their source from scripts and hidden parts, which go below
        # Spell out old markup.
        *_if(options.remove_elements, remove_elements),  # code is safe by now, and all else is as it was
        expand_old_codes,
        spell_out_wingdings,
        convert_folds,  # a closed fold is hidden, and must not be removed for that
        convert_handmade_folds,  # needs the script that opened it
        # Remove what will not arrive, so that nothing is fetched or taken along for it.
        frame_coupang_widgets,  # before they are taken for ads
        remove_ads,  # before their scripts and frames get notes of their own
        remove_slide_controls,  # shows the hidden slides
        remove_hidden,  # while the scripts that could show a part are still there
        partial(convert_gists, fetch_gist),
        partial(convert_embeds, (*FRAME_HOSTS, *options.extra_frame_hosts)),  # some players are scripts
        remove_scripts,
        keep_words_of_drawings,
        remove_leftovers,
        *_if(options.remove_lines, partial(remove_lines, options.remove_lines)),  # only visible text is left
        *_if(options.replace_text, partial(replace_text, dict(options.replace_text))),  # after whole lines
        # Settle links and files.
        BookmarkProcessor(fetch_metadata, addresses, affiliate_hosts, options.saved_card_on_error),
        note_backgrounds,  # a bookmark's background has become its card's picture
        link_footnotes,
        convert_attachments,
        LinkProcessor(addresses),  # after the cards, which may link to the old blog
        partial(take_files, take_file, addresses.blogs),  # a link to a post is no longer mistaken for a file
        convert_pictures,  # only those whose files were found are left
        form_galleries,
        mark_contents,
        # Shape into blocks.
        flatten,  # no class or foreign element outlives this, so every construct comes before it
        form_buttons,  # before a button's line is joined to its neighbours
        join_lines,
        settle_sizes,  # needs whole paragraphs
        fill_contents,  # the headings are now those that arrive
        contain_floats,
        *_if(options.code_language, partial(name_default_language, options.code_language or "")),
        partial(mark_formulas, options.formula_blocks, options.drawn_formulas),
        let_long_words_wrap,  # after the formulas, since nothing may be put inside one
        # Check.
        sanitise,  # after every step that writes, so that none has to be trusted
        check_shape,
    ]


def name_of(step: Processor) -> str:
    return getattr(step.func if isinstance(step, partial) else step, "__name__", type(step).__name__)


def _if(setting: object, step: Processor) -> list[Processor]:
    return [step] if setting else []
