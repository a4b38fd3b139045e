import json
import random

import pytest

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
    alphabet = "가힣ㅋ漢aZ09 -_.·éßİ€™×—“%/&+#😀★²ª※℃§–•°\xa0\u3000\u200b\u0301"
    texts = ["".join(chance.choices(alphabet, k=chance.randint(1, 60))) for _ in range(400)]
    given = [
        encoded(free.claim(make(text) or "a")) for text in texts for make in (from_title, from_old_address)
    ]
    stored = wordpress.php(
        f"echo json_encode(array_map('sanitize_title', json_decode('{json.dumps(given)}')));"
    )
    assert json.loads(stored) == given and max(map(len, given)) <= 200


@pytest.mark.parametrize(
    ("entry", "slug"),
    [
        *((entry, entry) for entry in ("※주의·안내", "café-ß", "25℃-±1-₩", "ภาษาที่", "a_b-🧳")),
        ("Java---SOLID.", "java-solid"),
        ("“3×4”…", "3x4"),
    ],
)
def test_an_old_address_keeps_all_that_wordpress_can_hold(entry, slug):
    assert from_old_address(entry) == slug
