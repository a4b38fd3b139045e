import io

import pytest
from PIL import Image

from migrator.config.settings import RemotePictures
from migrator.files.remote import RemoteFiles
from migrator.tistory.blog_client import BlogClient
from migrator.tistory.profile import load_profile, update_profile
from migrator.web.client import WebClient
from migrator.workspace import open_workspace

HOME = """<meta property="og:site_name" content="밥 &amp;amp; 길"><meta name="by" content="강가지기">
<meta name="google-adsense-platform-account" content="ca-host-pub-9691043933427338">
<script src="https://pagead2.googlesyndication.com/pagead/js/adsbygoogle.js?client=ca-pub-9527582522912841"></script>
<link rel="icon" href="/tistory_admin/favicon/tistory_favicon_32x32.ico">"""
ACCOUNTS = """<meta name="google-adsense-account" content="ca-pub-1111222233334444">
<meta name="google-site-verification" content="one"><meta name="google-site-verification" content="two">
<script src="https://www.googletagmanager.com/gtag/js?id=G-OWNER1"></script>"""


@pytest.fixture
def read(old_blog, tmp_path):
    """Serves a home page, and gives the profile that is kept afterwards with the notes about it."""

    def read(page, status=200, refresh=True):
        old_blog.serve("/", page, status)
        client = WebClient(allowed_hosts=[old_blog.url])
        with open_workspace(tmp_path) as workspace:
            remote = RemoteFiles(workspace.db, tmp_path / "cache", client, RemotePictures.ALL)
            notes = update_profile(tmp_path, BlogClient(client, old_blog.url), remote, refresh=refresh)
        return load_profile(tmp_path), notes

    return read


def test_her_name_and_accounts_are_kept_and_shown(read):
    profile, (note,) = read(HOME + ACCOUNTS + '<meta name="description" content="걷고 적습니다">')
    assert (profile.name, profile.tagline, profile.author) == ("밥 & 길", "걷고 적습니다", "강가지기")
    assert profile.proofs == (("google-site-verification", "one"), ("google-site-verification", "two"))
    assert profile.ads_txt == "google.com, pub-1111222233334444, DIRECT, f08c47fec0942fa0\n"
    assert "AdSense ca-pub-1111222233334444, Analytics G-OWNER1" in note.values["ids"]


@pytest.mark.parametrize(
    "more",
    [
        "",
        '<meta name="google-adsense-account" content="ca-pub-9527582522912841">',
        f'<div class="tt_article contents_style">{ACCOUNTS}</div>',
        '<meta name="naver-site-verification" content="&quot;><b>">',
    ],
    ids=["tistorys scripts", "tistorys account", "quoted in a post", "no id"],
)
def test_what_is_not_hers_is_left(read, more):
    profile, notes = read(HOME + more)
    assert profile.name and not (profile.adsense or profile.ads_txt or profile.analytics or profile.proofs)
    assert (profile.icon, notes) == (b"", [])


@pytest.mark.parametrize("status", [200, 404, 500])
def test_a_page_that_is_not_the_blog_replaces_nothing(read, status):
    parked = f"<title>For sale</title>{ACCOUNTS}"
    profile, notes = read(parked, status)
    assert not profile.adsense and [note.kind.name for note in notes] == ["ProfileNotRead"]
    known, _notes = read(HOME)
    assert read(parked, status) == (known, [])


def test_a_fresh_answer_is_not_asked_for_again(read):
    known, _notes = read(HOME)
    assert read(HOME + ACCOUNTS, refresh=False) == (known, [])


@pytest.mark.parametrize(
    ("rel", "kind", "size", "side"),
    [("shortcut icon", "ICO", (32, 32), 32), ("apple-touch-icon", "JPEG", (900, 600), 512)],
)
def test_her_icon_becomes_a_square_png_without_metadata(read, old_blog, rel, kind, size, side):
    exif = Image.Exif()
    exif[0x010E] = "at home"
    Image.new("RGB", size, "red").save(data := io.BytesIO(), kind, exif=exif)
    old_blog.serve("/mine", data.getvalue(), headers={"Content-Type": "image/x"})
    profile, _notes = read(f'{HOME}<link rel="{rel}" href="/mine">')
    icon = Image.open(io.BytesIO(profile.icon))
    assert (icon.format, icon.size) == ("PNG", (side, side)) and b"at home" not in profile.icon
