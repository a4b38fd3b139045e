"""Frames, players and embed codes become an embed, a kept frame, or a visible link with a note."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, quote

from processors.characters import xml_safe
from processors.document import Document
from processors.dom import urls
from processors.dom.css import percent, size_of
from processors.dom.query import Element, is_within, select, still_within, with_class
from processors.dom.tree import copy_attributes, make, move_content, replace, unwrap
from processors.marks import Role
from processors.notes import NoteKind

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

FRAME_HOSTS = (
    "google.com/maps",
    "google.co.kr/maps",
    "maps.google.com",
    "maps.google.co.kr",
    "ads-partners.coupang.com",
    "coupa.ng",
    "w.soundcloud.com/player",  # when it names its track only by a number, which WordPress cannot embed
)

FRAME_KEPT = NoteKind(
    "FrameKept",
    "A frame from {host} is kept in a Custom HTML block. "
    "WordPress removes it when an Author, rather than an Administrator or Editor, saves the post.",
    needs_review=False,
)
EMBED_LINKED = NoteKind("EmbedLinked", "WordPress cannot show {url} inside a post, so it became a link.")
EMBED_REMOVED = NoteKind("EmbedRemoved", "An embedded player or frame had no web address and was removed.")
KAKAO_TV = NoteKind(
    "KakaoVideo",
    "The video at {url} was on Kakao TV, which has closed. "
    "It became a link; upload the video again if you have it.",
)
KAKAO_MAP = NoteKind(
    "KakaoMap",
    "A Kakao map needs scripts and names no place, so it was removed. Add a map or a link by hand.",
)

_KAKAO_VIDEO_HOSTS = ("tv.kakao.com", "play-tv.kakao.com", "kakaotv.daum.net", "videofarm.daum.net")
_MEDIA_FILE = re.compile(r"\.(?:(?P<audio>mp3|m4a|wav|ogg|wma)|mp4|webm|mov|wmv)$", re.I)
_QUOTED_POSTS = ("twitter-tweet", "twitter-video", "tiktok-embed", "reddit-embed-bq", "bluesky-embed")


class Embed(NamedTuple):
    provider: str
    url: str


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


def convert_embeds(frame_hosts: tuple[str, ...], document: Document) -> None:
    root = document.root
    for node in still_within(root, filter(_is_player, root.iter("object", "embed", "iframe", "figure"))):
        _convert_player(frame_hosts, document, node)
    for node in with_class(root, *_QUOTED_POSTS):
        _convert_quoted_post(node)
    for node in with_class(root, "instagram-media"):
        _convert_instagram(document, node)
    for node in with_class(root, "root_daum_roughmap"):
        document.note(KAKAO_MAP())
        unwrap(node)  # it is empty, unless it was never closed


def _convert_player(frame_hosts: tuple[str, ...], document: Document, node: Element) -> None:
    figure = node if node.tag == "figure" else next(node.iterancestors("figure"), make("figure"))
    source, page = _source(node), urls.tidy(figure.get("data-video-url", ""))
    address = next(filter(urls.is_web, (_map_search(node), page, source)), "")
    if embed := find_embed(source, page, _credited_track(node, source)):
        captions = [each for each in figure.findall("figcaption") if not is_within(node, each)]
        result = _embed(embed, *captions[:1])
    elif media := _MEDIA_FILE.search(urls.split(source).path):
        result = make("audio" if media["audio"] else "video", src=source)
    elif node.tag == "iframe" and urls.is_web(source) and urls.is_on(source, frame_hosts):
        document.note(FRAME_KEPT(host=urls.host_of(source)))
        result = _frame(node, source)
    elif address or urls.is_in_backup(source):
        result = _link(document, address or source, _place_name(node) or figure.get("data-video-title", ""))
    else:
        document.note(EMBED_REMOVED())
        result = make("span")
    replace(node, result, _fallback(node))


def _fallback(player: Element) -> Element:
    """What a browser shows when it cannot play an `object`, or what else a player's figure holds."""
    for part in list(player.iterdescendants("param", "embed", "object")):
        unwrap(part)
    return make("span") if player.tag == "iframe" else move_content(player, make("span"))


def _is_player(node: Element) -> bool:
    if node.tag != "figure":
        return True
    return bool(node.get("data-video-url")) and next(node.iter("iframe", "video", "embed"), None) is None


def _source(player: Element) -> str:
    parameters = (
        "param[@name='movie' or @name='src' or @name='url' or @name='URL' or @name='FileName']/@value"
    )
    sources = player.xpath(f"@src | @data-src | @data | {parameters} | .//embed/@src")
    return urls.tidy(next((str(each) for each in sources if each.strip() not in ("", "about:blank")), ""))


def _credited_track(player: Element, source: str) -> str:
    """SoundCloud's code has two links beneath the player: to the artist, and to what is played."""
    if not urls.is_on(source, ["w.soundcloud.com"]):
        return ""
    following = select(player, "following::*[self::a or self::iframe][position() <= 2]")
    artist, track, *_ = [*(node.get("href", "") for node in following), "", ""]
    return track if urls.is_on(artist, ["soundcloud.com"]) and track.startswith(f"{artist}/") else ""


def _place(frame: Element) -> dict[str, str]:
    """The frame of the editor's own map is served by Tistory, but it names the place."""
    return dict(parse_qsl(frame.get("data-maps-data") or frame.get("mapdata", "")))


def _map_search(frame: Element) -> str:
    place = _place(frame)
    words = place.get("addr") or place.get("title")
    return f"https://map.kakao.com/link/search/{quote(words, safe='')}" if words else ""


def _place_name(frame: Element) -> str:
    parts = dict.fromkeys(filter(None, map(_place(frame).get, ("title", "addr"))))
    return f"지도: {xml_safe(', '.join(parts))}" if parts else ""


def _links(node: Element) -> list[str]:
    return [urls.tidy(link.get("href", "")) for link in select(node, ".//a[@href]")]


def _convert_quoted_post(node: Element) -> None:
    """The quoted words become the caption: they are all that is left once the post is deleted."""
    if embed := find_embed(node.get("cite", ""), *reversed(_links(node))):
        replace(node, _embed(embed, move_content(node, make("figcaption"))))


def _convert_instagram(document: Document, post: Element) -> None:
    """Its own text is a placeholder. If it was never closed, the post goes on after its script."""
    if address := next(filter(urls.is_web, [post.get("data-instgrm-permalink", ""), *_links(post)]), ""):
        rest = make("div")
        if (script := post.find("script")) is not None:
            rest.extend([script, *script.itersiblings()])
        replace(post, _link(document, address.partition("?")[0]), rest)


def _embed(embed: Embed, *caption: Element) -> Element:
    link = make("a", embed.url, href=embed.url)
    return make("figure", link, *caption, role=Role.EMBED, detail=embed.provider)


def _frame(node: Element, source: str) -> Element:
    frame = make(
        "iframe",
        src=re.sub("^http:", "https:", source),  # a secure site blocks other frames
        width="100%" if percent(node.get("width", "")) else str(size_of(node, "width") or ""),
        height=str(size_of(node, "height") or ""),
        style="border:0;max-width:100%",
        loading="lazy",
    )
    copy_attributes(node, frame, "title", "scrolling", "referrerpolicy")
    if node.get("allowfullscreen") is not None:
        frame.set("allowfullscreen", "")
    return make("div", frame, role=Role.FRAME)


def _link(document: Document, address: str, label: str = "") -> Element:
    document.note((KAKAO_TV if urls.is_on(address, _KAKAO_VIDEO_HOSTS) else EMBED_LINKED)(url=address))
    return make("p", make("a", label.strip() or address, href=address))
