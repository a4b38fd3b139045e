"""The players that WordPress can embed by itself, and the page address that it needs for each."""

import re
from typing import NamedTuple

from processors.dom import urls


class Embed(NamedTuple):
    provider: str
    url: str


_YOUTUBE = ("youtube.com", "youtube-nocookie.com", "youtu.be")
_VIDEO_ID = re.compile(r"(?:/embed|/v|/shorts|/live|^)/(?!videoseries|live_stream)([\w-]{11})(?![\w-])")
_PLAYERS = (
    ("vimeo", r"player\.vimeo\.com/video/(\d+)\?(?:.*&)?h=(\w+)", "https://vimeo.com/{}/{}"),
    ("vimeo", r"(?:player\.)?vimeo\.com/(?:video/|moogaloop\.swf\?clip_id=)?(\d+)", "https://vimeo.com/{}"),
    ("dailymotion", r"dailymotion\.com/(?:embed/)?video/(\w+)", "https://www.dailymotion.com/video/{}"),
    ("ted", r"(?:embed(?:-ssl)?\.)?ted\.com/talks/(?:lang/[\w-]+/)?(\w+)", "https://www.ted.com/talks/{}"),
    ("spotify", r"open\.spotify\.com/(?:embed(?:-podcast)?/)?(\w+/\w+)", "https://open.spotify.com/{}"),
    (
        "soundcloud",
        r"w\.soundcloud\.com/player.*?api\.soundcloud\.com(?:/|%2F)(\w+?)(?:/|%2F)(\d+)",
        "https://api.soundcloud.com/{}/{}",
    ),
    (
        "twitter",
        r"(?:mobile\.)?(?:twitter|x)\.com/(\w+)/status(?:es)?/(\d+)",
        "https://twitter.com/{}/status/{}",
    ),
    ("twitter", r"platform\.twitter\.com/embed/.*[?&]id=(\d+)", "https://twitter.com/i/status/{}"),
    ("tiktok", r"tiktok\.com/(@[\w.]+/video/\d+)", "https://www.tiktok.com/{}"),
    ("reddit", r"(?:embed\.)?reddit\.com/(r/\w+/comments/[\w/%]+)", "https://www.reddit.com/{}"),
    ("bluesky", r"bsky\.app/(profile/[\w.:-]+/post/\w+)", "https://bsky.app/{}"),
)


def find_embed(*addresses: str) -> Embed | None:
    """Of several addresses for one player, the first that is known counts, with a start time from any."""
    start = next(filter(None, map(_start_seconds, addresses)), 0)
    for address in addresses:
        if urls.is_on(address, _YOUTUBE) and (url := _youtube(address, start)):
            return Embed("youtube", url)
        for provider, pattern, page in _PLAYERS:
            if match := re.match(rf"https?://(?:www\.)?{pattern}", address, re.A):
                time = f"#t={start}s" if start and provider == "vimeo" else ""
                return Embed(provider, page.format(*match.groups()) + time)
    return None


def _youtube(address: str, start: int) -> str:
    query = urls.query_of(address)
    match = _VIDEO_ID.search(urls.split(address).path) or _VIDEO_ID.search(f"/{query.get('v', '')}")
    if match:
        # The short form needs no `&`, which WordPress mangles in a block that an Author saves.
        return (
            f"https://youtu.be/{match[1]}?t={start}"
            if start
            else f"https://www.youtube.com/watch?v={match[1]}"
        )
    if re.fullmatch(r"[\w-]+", playlist := query.get("list", "")):
        return f"https://www.youtube.com/playlist?list={playlist}"
    return ""


def _start_seconds(address: str) -> int:
    match = re.search(r"[?&#](?:t|start)=(?:(\d{1,3})h)?(?:(\d{1,4})m)?(\d{1,6})?", address)
    hours, minutes, seconds = (int(part or 0) for part in match.groups()) if match else (0, 0, 0)
    return hours * 3600 + minutes * 60 + seconds
