import json
import random

from migrator.sync.slugs import Slugs, encoded, from_old_address, from_title
from tests.support.backups import Entry, write_backup
from tests.support.runs import migrate, slugs


def test_slugs_are_readable_and_unique():
    titles = [
        "제주 여행 (1)",
        "제주 여행 [1]",
        "C++ 입문",
        "C# 입문",
        "2020",
        "???",
        "Café",
        "가나다라 " * 10,
        "가나다라 " * 11,
    ]
    migrate(write_backup(*(Entry(number, title=title) for number, title in enumerate(titles, 1))))
    assert list(slugs().values()) == [
        "제주-여행-1", "제주-여행-1-2", "cpp-입문", "c-sharp-입문", "2020-2", "post-6", "cafe",
        "-".join(["가나다라"] * 5), "-".join(["가나다라"] * 5) + "-2",
    ]  # fmt: skip


def test_wordpress_stores_every_slug_as_it_is_given(wordpress):
    chance, free = random.Random(7), Slugs([], for_posts=True)
    alphabet = "가힣ㅋ漢aZ09 -_.·éßİ€™×—“%/&+#😀★²ª\u200b\u0301"
    texts = ["".join(chance.choices(alphabet, k=chance.randint(1, 60))) for _ in range(400)]
    given = [
        encoded(free.claim(make(text) or "a")) for text in texts for make in (from_title, from_old_address)
    ]
    stored = wordpress.php(
        f"echo json_encode(array_map('sanitize_title', json_decode('{json.dumps(given)}')));"
    )
    assert json.loads(stored) == given and max(map(len, given)) <= 200
