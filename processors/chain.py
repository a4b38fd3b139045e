"""The processors in order: the table of contents of the conversion."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from processors.constructs.ads import remove_ads
from processors.constructs.attachments import convert_attachments
from processors.constructs.bookmark import AFFILIATE_HOSTS, BookmarkProcessor
from processors.constructs.code import extract_code
from processors.constructs.embeds import FRAME_HOSTS, EmbedProcessor
from processors.constructs.folds import convert_folds
from processors.constructs.footnotes import link_footnotes
from processors.constructs.formulas import note_formulas, restore_formulas
from processors.constructs.galleries import form_galleries, remove_slide_controls
from processors.constructs.handmade_folds import convert_handmade_folds
from processors.constructs.leftovers import note_backgrounds, remove_hidden, remove_leftovers
from processors.constructs.old_codes import expand_old_codes
from processors.constructs.old_links import LinkProcessor
from processors.constructs.pictures import convert_pictures
from processors.constructs.travelling_files import FileProcessor
from processors.document import Document
from processors.flow.buttons import form_buttons
from processors.flow.flatten import flatten
from processors.flow.floats import contain_floats
from processors.flow.paragraphs import join_lines
from processors.flow.sizes import settle_sizes
from processors.ports import AddressMap, FetchMetadata, TakeFile
from processors.sanitise import sanitise

Processor = Callable[[Document], None]


@dataclass(frozen=True)
class ChainOptions:
    extra_affiliate_hosts: tuple[str, ...] = ()
    extra_frame_hosts: tuple[str, ...] = ()
    saved_card_on_error: bool = False


def build_chain(
    *, take_file: TakeFile, fetch_metadata: FetchMetadata | None, addresses: AddressMap, options: ChainOptions
) -> list[Processor]:
    affiliate_hosts = (*AFFILIATE_HOSTS, *options.extra_affiliate_hosts)
    return [
        # Code comes first, so that nothing else looks inside it.
        extract_code,
        restore_formulas,
        expand_old_codes,
        convert_folds,
        convert_handmade_folds,
        # What will not arrive goes before anything is fetched or taken along for it.
        remove_ads,
        remove_slide_controls,
        remove_hidden,
        EmbedProcessor((*FRAME_HOSTS, *options.extra_frame_hosts)),
        remove_leftovers,
        BookmarkProcessor(fetch_metadata, addresses, affiliate_hosts, options.saved_card_on_error),
        note_backgrounds,
        link_footnotes,
        convert_attachments,
        LinkProcessor(addresses),
        FileProcessor(take_file, addresses.blogs),
        convert_pictures,
        form_galleries,
        # From here on the tree has only the shapes that blocks have.
        flatten,
        form_buttons,
        join_lines,
        settle_sizes,
        contain_floats,
        note_formulas,
        sanitise,
    ]
