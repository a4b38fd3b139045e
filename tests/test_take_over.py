"""Today's code goes on from what a released version stored and delivered. See fixtures/released/."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from lxml import etree

from tests.support.backups import picture, write_zip
from tests.support.runs import items, notes, outcomes, report
from tests.support.snapshots import restore_snapshot

RELEASES = Path(__file__).parents[1] / "fixtures/released"
RELEASED = RELEASES / "22e0f01"
BACKUP = "sample-1-1.zip"
EDITED, PRIVATE, UNSURE, TEMPLATE = 3, 5, 8, 18
KEPT_OR_PENDING = {*((status, status) for status in ("publish", "private", "draft")), ("draft", "pending")}
MARKER = re.compile(r'"post":(\d+),')


def take_over(route, live=None, release="22e0f01"):
    shutil.copytree(RELEASES / release / route, ".", dirs_exist_ok=True)
    shutil.copy(RELEASES / release / BACKUP, BACKUP)
    if live:
        restore_snapshot(live.wordpress, Path("site.json").read_text("utf-8"))
        live.backup, live.url = BACKUP, live.wordpress.url


def rewrite_backup(change):
    with zipfile.ZipFile(RELEASED / BACKUP) as backup:
        write_zip(BACKUP, [(name, change(name, backup.read(name))) for name in backup.namelist()])


def states(live):
    return {post["ID"]: (post["post_status"], post["post_name"]) for post in live.everything()["posts"]}


@pytest.mark.parametrize(("moved_by", "route"), [("rest", "xmlrpc"), ("xmlrpc", "rest"), ("wxr", "rest")])
def test_nothing_is_doubled_or_taken_for_edited(live, moved_by, route):
    take_over(moved_by, live)
    before = states(live)
    result = json.loads(live.verify("--to", route, "--format", "json", code=1).stdout)
    assert {each["post"] for each in result["news"]} == {EDITED}
    found = {(each["kind"], each["post"]) for each in result["differences"]}
    assert {it for it in found if it[0] not in ("FileNotServed", "OwnLinkBroken", "PhotoLocation")} == {
        ("Absent", TEMPLATE)
    }

    live.migrate(route, "--status", "publish", "--post", "1-2,7,10-17")
    live.migrate(route)
    left = {number for number, outcome in outcomes().items() if outcome not in ("updated", "unchanged")}
    assert left == {EDITED, TEMPLATE} and "EditedOnSite" in notes(EDITED)
    after = states(live)
    assert len(after) == len(before) + 1 and all(
        after[it][1] == slug for it, (_status, slug) in before.items()
    )
    assert {(status, after[it][0]) for it, (status, _slug) in before.items()} <= KEPT_OR_PENDING
    live.migrate(route)
    assert not live.writes

    live.run("undo", "--to", route, "--yes")
    (edited,) = live.posts().values()
    assert "워드프레스에서 덧붙인 문단" in edited["post_content"]


@pytest.mark.parametrize(
    ("moved_by", "route"), [("rest", "xmlrpc"), ("xmlrpc", "rest"), ("wxr", "rest"), ("offline", "rest")]
)
def test_what_the_second_release_leaked_is_mended(live, moved_by, route):
    take_over(moved_by, live, "971444f")
    before, located = states(live), {item["guid"] for item in live.everything()["media"]}
    live.migrate(route)
    assert states(live).keys() == before.keys() and outcomes()[EDITED] == "skipped"
    assert "PhotoLocation" in notes(EDITED)
    site = live.everything()
    posts = {json.loads(MARKER.search(it["post_content"])[1]): it for it in site["posts"]}
    assert [posts[number]["post_status"] for number in (8, 9, 10)] == ["publish", "pending", "pending"]
    assert f"?p={posts[9]['ID']}" in posts[8]["post_content"] and posts[8]["post_excerpt"]
    if moved_by == "wxr":
        assert "wp-content/uploads/tistory/" in notes(1)["PhotoLocation"]
    else:
        assert len(located - {item["guid"] for item in site["media"]}) == 1
    if moved_by != "offline":
        assert (
            "비밀진단" not in {term["name"] for term in site["terms"]}
            and "#비밀진단" in posts[PRIVATE]["post_content"]
        )
    assert {item["post_status"] for item in site["media"] if item["post_parent"] == posts[PRIVATE]["ID"]} == {
        "private"
    }
    live.migrate(route)
    assert not live.writes
    differences = json.loads(live.verify("--format", "json", code=1).stdout)["differences"]
    assert [each["post"] for each in differences if each["kind"] == "PhotoLocation"] == [EDITED]


def test_a_draft_that_the_second_release_published_and_she_took_back_stays_a_draft(live):
    take_over("offline", live, "971444f")
    (published,) = (post for post in live.everything()["posts"] if post["post_status"] == "publish")
    live.wordpress.rest("POST", f"posts/{published['ID']}", status="draft")
    live.migrate("rest", "--status", "publish")
    assert states(live)[published["ID"]][0] == "draft" and "StatusKept" in notes(8)


def test_a_public_post_with_no_digest_gains_no_word_or_file(live):
    def change(name, data):
        if "/1/" in name and name.endswith(".html"):
            return data.replace(b"</p>\n<p", b" <b>SEC</b>RET</p>\n<p", 2)
        return picture(9) if "/2/img/" in name else data

    take_over("rest", live)
    rewrite_backup(change)
    live.migrate("rest", "--force", "--dry-run")
    held = {number for number in outcomes() if "ChangeNotProven" in notes(number)}
    assert held >= {1, 2}


def test_a_second_import_knows_a_title_as_the_first_release_spelled_it(cli, live):
    take_over("wxr", live)
    title, spelled = "사흘 - 'a'", "사흘 &#045; &#039;a&#039;"
    rewrite_backup(
        lambda name, data: data.replace("사흘".encode(), title.encode()) if "/2/" in name else data
    )
    live.wordpress.php(
        f"""$GLOBALS['wpdb']->update('wp_posts', ['post_title' => '제주 동쪽에서 보낸 {spelled}'], ['ID' => 2]);"""
    )
    before = states(live)
    for _ in range(2):
        assert cli("migrate", "--offline").code == 0
    live.wordpress.import_wxr("out")
    assert len(states(live)) == len(before) + 1 and states(live).items() >= before.items()  # and the template
    cli("migrate", "--offline", "--out", "new")
    assert items("new")[2].findtext("title").endswith(title)


def test_a_second_import_knows_a_file_by_the_title_that_the_first_release_gave_it(cli):
    take_over("wxr")
    assert cli("migrate", "--offline", "--media-url", "https://files.example").code == 0
    files = etree.parse(next(Path("out/wxr").iterdir())).findall(".//item[{*}attachment_url]")
    expected = [
        f"{item.findtext('{*}attachment_url').rpartition('/')[2]} ({item.findtext('{*}post_parent')})"
        for item in files
    ]
    assert files and [item.findtext("title") for item in files] == expected


def test_the_stored_answers_and_the_report_carry_over(cli):
    take_over("wxr")
    earlier = report()
    assert cli("migrate", "--offline").code == 0
    assert items()[PRIVATE].findtext("{*}status") == "private" and len(items()[1].findall("{*}comment")) == 2
    assert earlier.keys() <= report().keys() and earlier["totals"].keys() <= report()["totals"].keys()
    assert earlier["posts"][0].keys() <= report()["posts"][0].keys()
