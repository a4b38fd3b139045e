"""Names a file by its content, so that equal files are stored once and a draft's cannot be guessed."""

import hashlib
import mimetypes
import re
from functools import cache
from pathlib import PurePosixPath

import filetype

from migrator.model import MediaFile, SourceFile

FOLDER = "tistory"
CONVERTED = "converted"
HASH_IN_NAME = re.compile(r"t2w-([0-9a-f]{20})")

_ORIGINAL_IN_NAME = re.compile(r"t2w-(?:[0-9a-f]{20}-)?([0-9a-f]{20})")
_PICTURE_EXTENSIONS = "jpg jpeg jpe jfif png apng gif webp bmp tif tiff avif heic heif ico svg".split()  # noqa: SIM905

# A web server may run these when they are copied into its folders.
_RUNNABLE = re.compile(
    r"ph(p\d*|ps|t|tm|tml|ar)|s?html?|xht(ml)?|as[hmp]x?|jspx?|cfm|cgi|pl|py|rb|sh|shtm|htaccess"
)

# What WordPress lets an administrator upload, unless a host or a plugin changes that.
_USUALLY_ACCEPTED = frozenset(
    """
    jpg jpeg jpe jfif gif png bmp tif tiff webp avif ico heic heif
    asf asx wmv wmx wm avi divx flv mov qt mpeg mpg mpe mp4 m4v ogv webm mkv 3gp 3gpp 3g2 3gp2
    mp3 m4a m4b aac ra ram wav ogg oga flac mid midi wma wax mka
    txt asc c cc h srt csv tsv ics rtx css vtt dfxp rtf pdf class tar zip gz gzip rar 7z psd xcf
    doc pot pps ppt wri xla xls xlt xlw mdb mpp docx docm dotx dotm xlsx xlsm xlsb xltx xltm xlam
    pptx pptm ppsx ppsm potx potm ppam sldx sldm onetoc onetoc2 onetmp onepkg oxps xps
    odt odp ods odg odc odb odf wp wpd key numbers pages
    """.split()  # noqa: SIM905
)


def identify(source: SourceFile, *, is_shown: bool) -> MediaFile:
    """What a post shows is judged by its content. A download keeps an extension that is not a picture's."""
    head, digest = _head_and_hash(source)
    stem, given = f"t2w-{digest}", PurePosixPath(source.name.lower())
    if picture := _picture_type(head):
        extension, media_type = picture
        if is_shown or given.suffix[1:] in (extension, "", *_PICTURE_EXTENSIONS):
            return MediaFile(f"{stem}.{extension}", media_type, source)
    name = _attachment_name(given, stem, head)
    return MediaFile(name, _media_types().guess_type(name)[0] or "application/octet-stream", source)


def content_hash(source: SourceFile) -> str:
    return _head_and_hash(source)[1]


def _head_and_hash(source: SourceFile) -> tuple[bytes, str]:
    with source.open() as stream:
        head = stream.read(8192)
        digest = hashlib.sha256(head)
        while chunk := stream.read(1 << 20):
            digest.update(chunk)
    return head, digest.hexdigest()[:20]


def _picture_type(head: bytes) -> tuple[str, str] | None:
    if picture := filetype.image_match(head):
        return ("png", "image/png") if picture.extension == "apng" else (picture.extension, picture.mime)
    if re.match(rb"....ftyphe[iv][cxms]", head, re.S):  # filetype misses some, such as those of 10 bits
        return "heic", "image/heic"
    if re.match(rb"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)?<svg\b", head, re.S):
        return "svg", "image/svg+xml"
    return None


def _attachment_name(given: PurePosixPath, stem: str, head: bytes) -> str:
    extension = re.sub(r"[^a-z0-9]", "", given.suffix)[:10] or filetype.guess_extension(head) or "bin"
    words = re.findall(r"[a-z0-9]+", given.stem)
    if would_run(given.name):
        words, extension = [*words, extension], "txt"
    return f"{'-'.join(words)[:40].rstrip('-')}-{stem}.{extension}".lstrip("-")


@cache
def _media_types() -> mimetypes.MimeTypes:
    return mimetypes.MimeTypes()  # not the module's own table, which Windows fills from its registry


def would_run(name: str) -> bool:
    return bool(_RUNNABLE.fullmatch(re.sub(r"[^a-z0-9]", "", PurePosixPath(name.lower()).suffix)))


def hash_of(name_or_address: str) -> str | None:
    found = HASH_IN_NAME.search(name_or_address)
    return found[1] if found else None


def derived_stem(original_name: str, change: int | str) -> str:
    """For a picture that was shrunk to a width, or CONVERTED to another format.

    Made from the original and the change, since another version of Pillow would give the result other bytes.
    """
    original = hash_of(original_name)
    return f"t2w-{hashlib.sha256(f'{original} {change}'.encode()).hexdigest()[:20]}-{original}"


def original_hash_of(name_or_address: str) -> str | None:
    """The same for a picture and for each shrunk or converted form of it."""
    found = _ORIGINAL_IN_NAME.search(name_or_address)
    return found[1] if found else None


def is_shrunk(name_or_address: str) -> bool:
    converted = derived_stem(original := f"t2w-{original_hash_of(name_or_address)}", CONVERTED)
    return hash_of(name_or_address) not in (hash_of(original), hash_of(converted))


def upload_address(site: str, name: str) -> str:
    return f"{site.rstrip('/')}/wp-content/uploads/{upload_path(name)}"


def upload_path(name: str) -> str:
    """Below `uploads/`. Sixteen folders, because FTP servers cut long listings short."""
    return f"{FOLDER}/{(hash_of(name) or '0')[0]}/{name}"


def is_usually_accepted(name: str) -> bool:
    return PurePosixPath(name.lower()).suffix.lstrip(".") in _USUALLY_ACCEPTED
