"""The hosts from which Kakao serves a blog's files, and its scaled copies of pictures."""

import re
from urllib.parse import unquote, urlsplit

_FILE_HOST = re.compile(
    r"(.+\.)?(kakaocdn\.net|daumcdn\.net)|.+\.uf\.(tistory\.com|daum\.net)|(cfs|fs)\d*\.tistory\.com"
)
_ATTACHMENT_PATH = re.compile(r"/(attachment|attach)/")


def is_kakao_file(url: str) -> bool:
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return False
    host = parts.hostname or ""
    on_a_blog = host.endswith(".tistory.com") and _ATTACHMENT_PATH.match(parts.path)
    return bool(_FILE_HOST.fullmatch(host) or on_a_blog)


def original_of(url: str) -> str:
    """The picture that a `/thumb/…?fname=` address is a copy of; any other address as it is."""
    parts = urlsplit(url)
    if parts.path.startswith("/thumb/"):
        for field in parts.query.split("&"):
            name, _, value = field.partition("=")
            original = unquote(value)  # once only: the signature inside is itself encoded
            if name == "fname" and original.startswith(("http://", "https://")):
                return original
    return url
