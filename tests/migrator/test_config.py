from pathlib import Path

import pytest

from migrator.config.loading import load_settings, update_file
from migrator.config.typed_addresses import blog_address, site_address, site_key
from migrator.errors import UserError
from tests.support.backups import Entry, write_backup
from tests.support.runs import items, report


def save(text, encoding="utf-8"):
    Path("tistory2wp.toml").write_bytes(text.encode(encoding))


def test_a_config_saved_by_notepad_is_all_that_migrate_needs(cli):
    write_backup(Entry(1), path="내 백업.zip")
    save(
        'backup = "내 백업.zip"\r\nSite = "New.Example/wp-admin/"  # "주소"\r\noffline = true\r\n',
        "utf-8-sig",
    )
    assert cli("migrate").code == 0
    assert report()["site"] == "https://new.example"


@pytest.mark.parametrize(
    "spelling", [r'"C:\Users\new\테스트\"', r'"C:\\Users\\new\\테스트\\"', "'C:\\Users\\new\\테스트\\'"]
)
def test_backslashes_in_a_path_are_backslashes(spelling):
    save(f"out = {spelling}\nbackup = [{spelling}, {spelling}]")
    settings = load_settings(None, {})
    assert {settings.out, *settings.backup} == {Path("C:\\Users\\new\\테스트\\")}


@pytest.mark.parametrize(
    "spelling",
    [
        r"""replace_text = { "C:\new" = "\"새\", 폴더", '가' = "" }""",
        'replace_text = {\n  "C:\\\\new" = \'"새", 폴더\',\n  "가" = "",\n}',
        '[replace_text]\n"C:\\new" = \'"새",\xa0 폴더\'\n"\u1100\u1161" = " "',
    ],
    ids=["on one line", "on several", "as a section"],
)
def test_pairs_are_read_as_people_write_them(spelling):
    save(spelling)
    assert load_settings(None, {}).replace_text == (("C:\\new", '"새", 폴더'), ("가", ""))


@pytest.mark.parametrize(
    "spelling",
    [
        'replace_text\xa0=\u3000{ 옛 가게 = "a = b", IT/자바="자바 = 1" }',
        "[replace_text]\n옛 가게 = \"a = b\"  # 뜻 = 이름\n  IT/자바 = '자바 = 1'",
    ],
)
def test_korean_names_need_no_quotes(spelling):
    save(spelling)
    assert load_settings(None, {}).replace_text == (("옛 가게", "a = b"), ("IT/자바", "자바 = 1"))


def test_an_update_keeps_comments_and_other_keys():
    save(
        '# 내 설정\r\nSite = "old.example"  # 주소\r\nuser = "me"\r\nout = "D:\\new"\r\n[replace_text]\r\n"a" = "b"\r\n'
    )
    lines = ['"끝", C:\\new\\']
    changes = {
        "site": "new.example",
        "user": None,
        "remove_lines": lines,
        "rename_categories": {"가/나": "A"},
    }
    for _ in range(2):
        update_file(Path("tistory2wp.toml"), changes)
    text, settings = Path("tistory2wp.toml").read_text("utf-8"), load_settings(None, {})
    assert text.startswith('# 내 설정\nSite = "new.example"  # 주소\n')
    assert (settings.user, settings.out, settings.replace_text) == (None, Path("D:\\new"), (("a", "b"),))
    assert (list(settings.remove_lines), settings.rename_categories) == (lines, ((("가", "나"), ("A",)),))


def test_paths_are_relative_to_the_config_file():
    Path("blog").mkdir()
    Path("blog/my.toml").write_text('backup = "b.zip"')
    assert load_settings(Path("blog/my.toml"), {}).backup == (Path("blog/b.zip"),)


def test_flags_beat_the_environment_which_beats_the_file(monkeypatch):
    save('site = "file.example"\nuser = "file"\nworkers = 2')
    monkeypatch.setenv("WP_URL", "environment.example")
    monkeypatch.setenv("WP_USER", "environment")
    settings = load_settings(None, {"site": "flag.example", "user": None})
    assert (settings.site, settings.user, settings.workers) == ("https://flag.example", "environment", 2)


@pytest.mark.parametrize(
    ("text", "encoding", "advice"),
    [
        ("wokers = 2", "utf-8", "did you mean workers?"),
        ('password = "hunter2"', "utf-8", "WP_PASSWORD"),
        ("[wordpress]\nsite = 'a'", "utf-8", "no sections"),
        ("workers = 0", "utf-8", "workers: Write a number from 1 to 32"),
        ('status = "public"', "utf-8", "auto, draft, private, publish"),
        ("site = new.example", "utf-8", "line 1"),
        ('site = "https://me:hunter2@new.example"', "utf-8", "Leave the user name and password out"),
        ('site = "ftp://new.example"', "utf-8", "not a web address"),
        ('remove_elements = ["div..sign"]', "utf-8", "did you mean div.sign?"),
        ("remove_elements = '<div class=\"sign\">'", "utf-8", "did you mean .sign?"),
        ('remove_elements = ["p::after"]', "utf-8", "not a CSS selector"),
        ('remove_lines = [" "]', "utf-8", "remove_lines: Write one line"),
        ('replace_text = ["a", "b"]', "utf-8", '{ "A" = "B"'),
        ('[replace_text]\n"a" = "b"\nsite = "c"', "utf-8", "move the setting site above"),
        ('exclude_posts = ["7a"]', "utf-8", "not a post number"),
        ('code_language = "java -->"', "utf-8", 'like "java"'),
        ("workers = 2\nworkers = 3", "utf-8", "cannot be read"),
        ('user = "관리자"', "cp949", "encoding UTF-8"),
        ('user = "me"', "utf-16", "encoding UTF-8"),
    ],
)
def test_a_mistake_is_named(cli, text, encoding, advice):
    save(text, encoding)
    run = cli("migrate")
    assert run.code == 2 and advice in run.stderr and "hunter2" not in run.output


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" New.Example/Blog/wp-admin/edit.php?x=1 ", "https://new.example/Blog"),
        ("HTTP://new.example:80/wp-login.php", "http://new.example"),
        ("실례.테스트", "https://xn--9n2bp8q.xn--9t4b11yi5a"),
        ("localhost:8080/", "http://localhost:8080"),
        ("http://wordpress", "http://wordpress"),
        ("192.168.0.5/blog", "https://192.168.0.5/blog"),
        ("[::1]:8080", "http://[::1]:8080"),
        ("https//new.example", "https://new.example"),
        ("http:/new.example", "http://new.example"),
        ("https:new.example", "https://new.example"),
        ("https;//new.example", "https://new.example"),
        ("https:\\\\new.example", "https://new.example"),
        ("https:///new.example", "https://new.example"),
        ("htps://new.example", "https://new.example"),
        ("ttps://new.example", "https://new.example"),
        ("https://https://new.example", "https://new.example"),
        ("http://https//new.example", "https://new.example"),
        ("ｈｔｔｐｓ：／／ｎｅｗ．ｅｘａｍｐｌｅ", "https://new.example"),
        ("httpd.example", "https://httpd.example"),
        ("https.example/http", "https://https.example/http"),
    ],
)
def test_a_site_address_works_as_typed(typed, meant):
    assert site_address(typed) == meant


@pytest.mark.parametrize("typed", ["MyBlog", "myblog.tistory.com/12", "https://myblog.tistory.com/manage"])
def test_a_blog_address_works_as_typed(typed):
    assert blog_address(typed) == "https://myblog.tistory.com"


@pytest.mark.parametrize("read", [site_address, blog_address])
@pytest.mark.parametrize(
    "typed",
    [
        *("내블로그", "http://내블로그", "https://myblog", "myblog.tistory", "my_blog", "new,example", "new example.com"),
        *("https://", "1.2.3", "ftp://new.example", "https://new.examplehttps://new.example", "me@new.example"),
        "https://new.example/https://new.example",
    ],
)  # fmt: skip
def test_what_is_no_address_is_refused(read, typed):
    with pytest.raises(UserError):
        read(typed)


@pytest.mark.parametrize("typed", ["내블로그.tistory.com", "tistory.com/myblog", "https://www.tistory.com/"])
def test_what_is_no_tistory_blog_is_refused(typed):
    with pytest.raises(UserError, match="not a blog's address"):
        blog_address(typed)


def test_the_spellings_of_one_site_have_one_key():
    same = ["https://실례.kr/글", "HTTP://WWW.실례.KR:80/%ea%b8%80/", "xn--9n2bp8q.kr.:443/글/wp-admin/"]
    others = ["실례.kr", "실례.kr:8443/글", "blog.실례.kr/글"]
    assert len(set(map(site_key, same))) == 1 and len(set(map(site_key, same + others))) == 4


@pytest.mark.parametrize("name", ["tistory2wp.toml.txt", "tistory2wp.toml.toml"])
def test_a_config_with_an_ending_that_windows_hides_is_read_and_written(cli, name):
    Path(name).write_text("exclude_posts = [2]\noffline = true\n", "utf-8")
    update_file(Path("tistory2wp.toml"), {"site": "https://new.example"})
    assert cli("migrate", write_backup(Entry(1), Entry(2))).code == 0
    assert list(items()) == [1] and not Path("tistory2wp.toml").exists()
    save("offline = true")
    run = cli("migrate")
    assert run.code == 2 and "keep one of them" in " ".join(run.stderr.split())


def test_a_list_spells_a_category_whose_name_holds_a_slash():
    update_file(Path("tistory2wp.toml"), {"rename_categories": {"영화": ["영화/드라마"], "책": "취미/책"}})
    renamed = load_settings(None, {}).rename_categories
    assert renamed == ((("영화",), ("영화/드라마",)), (("책",), ("취미", "책")))
