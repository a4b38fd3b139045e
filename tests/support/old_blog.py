"""A small imitation of a live Tistory blog. Import the `old_blog` fixture, and pass `old_blog.url` to --blog.

old_blog.show(entry, slug="주소", cover="img/a.png", comments=[comment(1, "안녕")])   a public post
old_blog.show(entry, modified=datetime(...))   only this time tells of a picture swapped for one of its size
old_blog.protect(entry)                   a password form
old_blog.hide(entry)                      Tistory's error page, as for every post that was never shown
old_blog.guestbook([comment(1, "안녕")])   empty unless set
old_blog.keep_lists()                     the list of posts and the sitemap follow the above; else they are missing

It is a `WebServer`, so `serve` and `route` replace any answer.
"""

import json
import re
import zlib
from html import escape
from urllib.parse import parse_qs, quote, urlsplit

import pytest

from tests.support.web import WebServer

ERROR_PAGE = '<h2 class="tit_error">권한이 없거나 존재하지 않는 페이지입니다.</h2>'
HOME_PAGE = '<meta property="og:site_name" content="옛 블로그"><meta name="by" content="강가지기">'
DEFAULT_COVER = "/tistory_admin/static/images/openGraph/opengraph.png"
COMMENTS_A_PAGE = 3
_SIGNATURE = "?credential=c&expires=1&signature=x%2By%3D"


def comment(number, text, *replies, name="손님", homepage="", written="2022. 5. 6. 07:08", secret=False):
    writer = {"name": name, "homepage": homepage}
    fields = {"id": number, "content": text, "written": written, "isSecret": secret, "writer": writer}
    return fields | {"children": list(replies)}


class OldBlog(WebServer):
    def __init__(self):
        super().__init__()
        self.serve("*", ERROR_PAGE, 404)
        self.serve("/", HOME_PAGE)
        self.guestbook([])
        self.head = ""
        """What the skin adds to each page that is made from now on."""
        self.listed = {}

    def show(self, entry, *, slug=None, cover=None, comments=(), modified=None):
        """`cover` is one of the entry's files, or the bytes of a picture that the backup lacks."""
        files = dict(entry.files)
        if isinstance(cover, bytes):
            files["cover.png"], cover = cover, "cover.png"
        for path, data in files.items():
            self.serve(f"/dna/{entry.number}/{quote(path)}", data, headers={"Content-Type": "image/png"})
        self.serve(f"/{entry.number}", self.page(entry, slug=slug, cover=cover, modified=modified))
        count = sum(1 + len(each["children"]) for each in comments)
        self._list(entry, "PUBLIC", slug, modified, count)
        self.list_comments(f"/m/api/{entry.number}/comment", comments)

    def protect(self, entry, *, slug=None):
        form = f'<form><input type="password" id="entry{entry.number}password"></form>'
        self.serve(f"/{entry.number}", self.page(entry, slug=slug, main=form))
        self._list(entry, "PROTECTED", slug)

    def hide(self, entry):
        self.serve(f"/{entry.number}", ERROR_PAGE, 404)
        self.listed.pop(entry.number, None)

    def keep_lists(self):
        def posts(request):
            query = parse_qs(urlsplit(request.path).query)
            size, items = int(query["size"][0]), list(self.listed.values())
            rest = items[int(query["page"][0]) * size :]
            request.answer(
                json.dumps(
                    {"data": {"items": rest[:size], "isLast": len(rest) <= size, "totalItems": len(items)}}
                )
            )

        def sitemap(request):
            row = "<url><loc>https://own.example{path}</loc><lastmod>{modified}</lastmod></url>"
            request.answer(f"<urlset>{''.join(map(row.format_map, self.listed.values()))}</urlset>")

        self.route("/m/api/entry/0/POST", posts)
        self.route("/sitemap.xml", sitemap)

    def _list(self, entry, visibility, slug, modified=None, comments=0):
        self.listed[entry.number] = {
            "id": entry.number,
            "title": entry.title,
            "path": f"/entry/{quote(slug)}" if slug else f"/{entry.number}",
            "visibility": visibility,
            "commentCount": comments,
            "modified": modified.isoformat() if modified else "2021-03-04T05:06:07+09:00",
        }

    def guestbook(self, comments):
        self.list_comments("/m/api/guestbook", comments)

    def page(self, entry, *, slug=None, cover=None, main=None, modified=None):
        files = f"{self.url}/dna/{entry.number}/"
        image = self.url + DEFAULT_COVER
        if cover:
            image = f"{self.url}/thumb/R800x0/?fname={quote(files + quote(cover) + _SIGNATURE, safe='')}"
        if main is None:
            # As on Kakao's servers, other bytes have another address.
            body = re.sub(
                r'"\./((?:img|file)/[^"]+)"',
                lambda path: f'"{files}{path[1]}?v={zlib.crc32(entry.files.get(path[1], b""))}"',
                entry.body,
            )
            main = f'<div class="contents_style">{body}</div>'
            main += (
                '<div class="container_postbtn"><button data-entry-visibility="public">공감</button></div>'
            )
        saved = entry.page()
        title = saved.partition("<title>")[2].partition("</title>")[0]
        date = saved.partition('<p class="date">')[2].partition("<")[0]
        properties = {
            "og:url": f"{self.url}/entry/{quote(slug)}" if slug else f"{self.url}/{entry.number}",
            "og:title": title,
            "og:image": image,
            "article:published_time": f"{date.replace(' ', 'T')}+09:00",
        }
        if modified:
            properties["article:modified_time"] = modified.isoformat()
        head = self.head + "".join(
            f'<meta property="{name}" content="{escape(value)}">' for name, value in properties.items()
        )
        info = json.dumps({"entryId": entry.number, "isAuthor": False})
        tags = [tag.strip() for tag in entry.tags.split("#")[1:]]
        tiara = json.dumps({"entry": {"entryTitle": title, "categoryName": entry.category, "tags": tags}})
        head += "<script>window.tiara = " + tiara.replace("<", "\\u003c") + "</script>"
        return f"<html><head>{head}<script>window.T = {{}}; window.T.entryInfo = {info};</script></head><body>{main}<aside>최근 글</aside></body></html>"

    def list_comments(self, path, comments):
        def answer(request):
            start = int(parse_qs(urlsplit(request.path).query).get("startId", [0])[0])
            rest = [item for item in comments if item["id"] >= start]
            items, later = rest[:COMMENTS_A_PAGE], rest[COMMENTS_A_PAGE:]
            data = {"items": items, "isLast": not later, "nextId": later[0]["id"] if later else 0}
            request.answer(json.dumps({"data": data}), headers={"Content-Type": "application/json"})

        self.route(path, answer)


@pytest.fixture
def old_blog():
    with OldBlog() as blog:
        yield blog
