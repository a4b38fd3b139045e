"""An embed leads to what its player played, at an address that WordPress takes."""

import json

import pytest

from tests.support.conversion import convert

PAGES = {
    "//www.youtube-nocookie.com/embed/SAMPLE00001?rel=0": "https://www.youtube.com/watch?v=SAMPLE00001",
    "http://www.youtube.com/v/SAMPLE00001&hl=ko_KR": "https://www.youtube.com/watch?v=SAMPLE00001",
    "https://www.youtube.com/embed/SAMPLE00001?start=75": "https://youtu.be/SAMPLE00001?t=75",
    "https://www.youtube.com/embed/videoseries?list=PL01": "https://www.youtube.com/playlist?list=PL01",
    "https://player.vimeo.com/video/1001?badge=0&h=0a1b2c": "https://vimeo.com/1001/0a1b2c",
    "https://vimeo.com/1001/0a1b2c": "https://vimeo.com/1001/0a1b2c",
    "https://vimeo.com/channels/staff-picks/1001": "https://vimeo.com/1001",
    "https://vimeo.com/showcase/77/embed": "https://vimeo.com/showcase/77",
    "https://www.dailymotion.com/embed/video/x7abc": "https://www.dailymotion.com/video/x7abc",
    "https://geo.dailymotion.com/player.html?video=x7abc": "https://www.dailymotion.com/video/x7abc",
    "https://embed.ted.com/talks/a_talk.html": "https://www.ted.com/talks/a_talk",
    "https://embed.ted.com/talks/lang/ko/a_talk": "https://www.ted.com/talks/a_talk?language=ko",
    "https://open.spotify.com/embed/track/4uL?utm_source=generator": "https://open.spotify.com/track/4uL",
    "https://open.spotify.com/embed/intl-ko/album/4uL": "https://open.spotify.com/album/4uL",
    "https://open.spotify.com/embed/user/some.one/playlist/4uL": "https://open.spotify.com/playlist/4uL",
    "https://open.spotify.com/embed-podcast/episode/4uL/video": "https://open.spotify.com/episode/4uL",
    "https://embed.spotify.com/?uri=spotify%3Auser%3Ame%3Aplaylist%3A4uL": "https://open.spotify.com/playlist/4uL",
    "https://w.soundcloud.com/player/?url=https%3A//soundcloud.com/singer/sets/best&visual=true": "https://soundcloud.com/singer/sets/best",
    "https://x.com/someone/status/1001/photo/1": "https://twitter.com/someone/status/1001",
    "https://platform.twitter.com/embed/Tweet.html?dnt=false&id=1001": "https://twitter.com/i/status/1001",
    "https://www.tiktok.com/@some.one/video/1001": "https://www.tiktok.com/@some.one/video/1001",
    "https://embed.reddit.com/r/korea/comments/a1/a_title/?embed=true": "https://www.reddit.com/r/korea/comments/a1/a_title/",
    "https://bsky.app/profile/did:plc:abc/post/3k?ref_src=embed": "https://bsky.app/profile/did:plc:abc/post/3k",
}
NO_PAGE = (
    "https://www.youtube.com/somechannel",
    "https://www.youtube.com/embed?listType=search&list=cats",
    "https://vimeo.com/1001/review/77/0a1b",
    "https://open.spotify.com/embed/user/someone",
    "https://www.dailymotion.com/embed/playlist/x6",
    "https://www.tiktok.com/@some.one/photo/1001",
)


def converted(source):
    return convert(f'<iframe src="{source.replace("&", "&amp;")}"></iframe>')


def embedded(source):
    return [node.text.strip() for node in converted(source).tree.cssselect(".wp-block-embed__wrapper")]


@pytest.mark.parametrize(("source", "page"), PAGES.items())
def test_a_player_becomes_the_page_of_what_it_played(source, page):
    assert embedded(source) == [page]


@pytest.mark.parametrize("source", NO_PAGE)
def test_an_address_is_linked_whole_rather_than_cut_short(source):
    result = converted(source)
    assert (result.tree.xpath(".//a/@href"), result.kinds) == ([source], ["EmbedLinked"])


def test_wordpress_has_a_provider_for_every_page(wordpress):
    refused = "https://api.soundcloud.com/tracks/1001"
    pages = json.dumps([*(embedded(source)[0] for source in PAGES), refused])
    has_none = "fn($url) => !_wp_oembed_get_object()->get_provider($url, ['discover' => false])"
    assert wordpress.php(f"echo implode(' ', array_filter(json_decode('{pages}'), {has_none}));") == refused
