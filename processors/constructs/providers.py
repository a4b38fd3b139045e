"""The players that WordPress can embed by itself, and the page address that it needs for each."""

import re
from typing import NamedTuple

from processors.dom import urls


class Embed(NamedTuple):
    provider: str
    url: str


_YOUTUBE = ("youtube.com", "youtube-nocookie.com", "youtu.be")
_VIDEO_ID = r"(?!videoseries|live_stream)([\w-]{11})(?![\w-])"
_SPOTIFY_ITEM = r"(?:track|album|playlist|artist|episode|show)/\w+"
# A provider, the player's address, and the page's. The first that matches counts.
_PLAYERS = (
    ("vimeo", r"player\.vimeo\.com/video/(\d+)\?(?:.*&)?h=(\w+)", "https://vimeo.com/{}/{}"),
    ("vimeo", r"vimeo\.com/(\d+/[0-9a-f]+)", "https://vimeo.com/{}"),  # unlisted, and closed without its key
    ("vimeo", r"vimeo\.com/((?:showcase|album|event)/\d+)(?:/embed2?)?", "https://vimeo.com/{}"),
    (
        "vimeo",
        r"(?:player\.)?vimeo\.com/(?:video/|channels/[\w-]+/|moogaloop\.swf\?clip_id=)?(\d+)",
        "https://vimeo.com/{}",
    ),
    (
        "dailymotion",
        r"(?:dailymotion\.com/(?:embed/|swf/)?video/|geo\.dailymotion\.com/player.*[?&]video=|dai\.ly/)(\w+)",
        "https://www.dailymotion.com/video/{}",
    ),
    (
        "ted",
        r"(?:embed(?:-ssl)?\.)?ted\.com/talks/lang/([\w-]+)/([\w-]+)(?:\.html)?",
        "https://www.ted.com/talks/{1}?language={0}",
    ),
    ("ted", r"(?:embed(?:-ssl)?\.)?ted\.com/talks/([\w-]+)(?:\.html)?", "https://www.ted.com/talks/{}"),
    (
        "spotify",
        rf"open\.spotify\.com/(?:embed(?:-podcast)?/|intl-[\w-]+/|user/[^/]+/)*({_SPOTIFY_ITEM})(?:/video)?",
        "https://open.spotify.com/{}",
    ),
    ("soundcloud", r"(?:m\.)?soundcloud\.com/([\w-]+(?:/[\w-]+){0,3})", "https://soundcloud.com/{}"),
    (
        "twitter",
        r"(?:mobile\.)?(?:twitter|x)\.com/(\w{1,15})(?:/web)?/status(?:es)?/(\d+)(?:/(?:photo|video)/\d)?",
        "https://twitter.com/{}/status/{}",
    ),
    ("twitter", r"platform\.twitter\.com/embed/.*[?&]id=(\d+)", "https://twitter.com/i/status/{}"),
    ("tiktok", r"tiktok\.com/(@[\w.]+(?:/video/\d+)?)", "https://www.tiktok.com/{}"),
    ("reddit", r"(?:embed\.)?reddit\.com/(r/\w+/comments/[^?#&\s]+)", "https://www.reddit.com/{}"),
    ("bluesky", r"bsky\.app/(profile/[\w.:-]+/post/\w+)", "https://bsky.app/{}"),
)
_END = r"/?(?:[?&#]|$)"  # a path that goes on may lead to something else


def find_embed(*addresses: str) -> Embed | None:
    """Of several addresses for one player, the first that is known counts, with a start time from any."""
    start = next(filter(None, map(_start_seconds, addresses)), 0)
    for address in map(_played, addresses):
        if urls.is_on(address, _YOUTUBE) and (url := _youtube(address, start)):
            return Embed("youtube", url)
        for provider, pattern, page in _PLAYERS:
            if match := re.match(rf"https?://(?:www\.)?{pattern}{_END}", address, re.A):
                time = f"#t={start}s" if start and provider == "vimeo" else ""
                return Embed(provider, page.format(*match.groups()) + time)
    return None


def _played(address: str) -> str:
    """Some players are told in their query what to play."""
    query = urls.query_of(address)
    if urls.is_on(address, ["spotify.com"]) and query.get("uri", "").startswith("spotify:"):
        return "https://open.spotify.com/" + query["uri"].removeprefix("spotify:").replace(":", "/")
    return query.get("url", address) if urls.is_on(address, ["soundcloud.com"]) else address


def _youtube(address: str, start: int) -> str:
    query, path = urls.query_of(address), urls.split(address).path
    in_path = "/" if urls.host_of(address) == "youtu.be" else "/(?:embed|v|shorts|live)/"
    if match := re.match(in_path + _VIDEO_ID, path, re.A) or re.match(_VIDEO_ID, query.get("v", ""), re.A):
        # The short form needs no `&`, which WordPress mangles in a block that an Author saves.
        return (
            f"https://youtu.be/{match[1]}?t={start}"
            if start
            else f"https://www.youtube.com/watch?v={match[1]}"
        )
    is_playlist = query.get("listType", "playlist") == "playlist"
    if is_playlist and re.fullmatch(r"[\w-]+", playlist := query.get("list", ""), re.A):
        return f"https://www.youtube.com/playlist?list={playlist}"
    return ""


def _start_seconds(address: str) -> int:
    match = re.search(r"[?&#](?:t|start)=(?:(\d{1,3})h)?(?:(\d{1,4})m)?(\d{1,6})?", address)
    hours, minutes, seconds = (int(part or 0) for part in match.groups()) if match else (0, 0, 0)
    return hours * 3600 + minutes * 60 + seconds
