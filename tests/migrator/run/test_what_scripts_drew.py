"""What conversion finds out about a post reaches its status, its title and `verify`."""

import pytest

from migrator.sync.compare import Visible
from processors.ports import Gist, GistFile
from tests.support.backups import Entry, write_backup
from tests.support.conversion import convert
from tests.support.runs import field, items, migrate, notes

ONLY_AN_AD = (
    '<p>&nbsp;</p><ins class="adsbygoogle"></ins><hr><script src="https://a.example/game.js"></script>'
)


@pytest.mark.parametrize(
    ("choice", "statuses"), [("publish", ["pending", "publish"]), ("private", ["private"] * 2)]
)
def test_an_empty_post_is_named_and_not_made_public(choice, statuses):
    only_a_map = '<iframe src="https://www.google.com/maps/embed?pb=1"></iframe>'
    migrate(write_backup(Entry(1, ONLY_AN_AD), Entry(2, only_a_map)), "--status", choice, "--yes")
    assert [field(item, "status") for item in items().values()] == statuses
    assert "PostEmpty" in notes(1) and "PostEmpty" not in notes(2)


def test_publish_takes_an_empty_post_only_by_its_number(live):
    live.backup = write_backup(Entry(1, ONLY_AN_AD), Entry(2))
    live.migrate("rest", "--status", "publish")
    assert "Empty, so not published: 1" in live.run("publish", "--all", "--yes").stdout
    assert live.statuses() == ["pending", "publish"]
    live.run("publish", "--post", 1, "--yes")
    assert live.statuses() == ["publish", "publish"]


def test_a_title_is_stored_as_typed():
    titles = ["비교 - '2022'... 4x3", "git push --force"]
    migrate(write_backup(Entry(1, title=titles[0]), Entry(2, title=titles[1])))
    assert [item.findtext("title") for item in items().values()] == titles
    assert ["DashInTitle" in notes(number) for number in (1, 2)] == [False, True]


def test_a_post_compares_alike_with_or_without_what_is_drawn():
    body = '<h2>제목</h2><p>넓이는 $x^2$이다.</p><script src="https://gist.github.com/me/1.js"></script>'
    gist = Gist((GistFile("a.py", "python", "pass"),))
    drawn = convert(f'<ul id="toc"></ul>{body}', fetch_gist=lambda address: gist, formula_blocks=True)
    assert len(drawn.tree.cssselect("li, pre, math")) == 3
    assert Visible.of(drawn.markup) == Visible.of(convert(body).markup)
