"""The imitation blog with the lists that `download` reads, and a way to run that command."""

import json
from pathlib import Path
from urllib.parse import parse_qs, quote, urlsplit

from migrator.backup.reading import open_backup
from tests.support.cli import run_cli


def list_on_mobile(blog, numbers, kind="POST", total=None):
    def answer(request):
        start = 2 * int(parse_qs(urlsplit(request.path).query)["page"][0])
        items = [{"id": number, "path": f"/{number}"} for number in numbers[start : start + 2]]
        data = {"items": items, "isLast": start + 2 >= len(numbers), "totalItems": total or len(numbers)}
        request.answer(json.dumps({"data": data}), headers={"Content-Type": "application/json"})

    blog.route(f"/m/api/entry/0/{kind}", answer)


def list_in_sitemap(blog, paths, modified="2021-03-04T00:00:00+09:00"):
    rows = (
        f"<url><loc>https://own.example{quote(path)}</loc><lastmod>{modified}</lastmod></url>"
        for path in paths
    )
    blog.serve("/sitemap.xml", f"<urlset>{''.join(rows)}</urlset>", headers={"Content-Type": "text/xml"})


def download(blog, *more, into="got"):
    return run_cli("download", *more, "--blog", blog.url, "--into", into, "--remote-pictures", "none")


def posts_in(*paths):
    """For each number: the post, its body, and its files' bytes by name."""
    with open_backup([Path(path) for path in paths]) as backup:
        assert not backup.left_out
        return {
            post.number: (
                post,
                backup.body(post.number),
                {it.name: _read(it) for it in backup.files(post.number)},
            )
            for post in backup.posts
        }


def _read(source):
    with source.open() as stream:
        return stream.read()
