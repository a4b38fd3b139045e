"""A Tistory blog that its author keeps changing. Every word and picture that she adds is a token of its own."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import sha256
from itertools import count

from tests.support.backups import Entry, figure, members, picture, write_zip

NUMBERS = (1, 2, 3)
# So long that no change leaves a remnant of a post, which a run would rightly not take.
_OPENING = "아침에 강가를 걷고 돌아와서 국수를 삶아 먹었습니다. " * 20
_TOKEN = re.compile(r"[a-z]\d+z|(?<=t2w-)[0-9a-f]{20}")


def tokens_in(text):
    return set(_TOKEN.findall(text))


@cache
def picture_of(token):
    return picture(token, size=(width_of(token), 1))


def width_of(token):
    return 400 + int(token[1:-1])


def hash_of_picture(token):
    return sha256(picture_of(token)).hexdigest()[:20]


@dataclass(frozen=True)
class Version:
    """One post at one time. `pictures` are pairs of a caption and a token from which the bytes are made."""

    number: int
    title: str
    words: tuple[str, ...]
    pictures: tuple[tuple[str, str], ...]
    tags: tuple[str, ...]
    category: str = "여행/국내"

    @property
    def text_tokens(self):
        return {*self.words, *(caption for caption, _token in self.pictures)}

    @property
    def picture_tokens(self):
        return {hash_of_picture(token) for _caption, token in self.pictures}

    @property
    def tokens(self):
        return {self.title, *self.tags, *self.text_tokens, *self.picture_tokens}

    def entry(self):
        body = f'<p>{_OPENING}<a href="/{self.number % len(NUMBERS) + 1}">다음 글</a></p>'
        body += "".join(f"<p>{word}</p>" for word in self.words)
        for caption, token in self.pictures:
            size = f'data-origin-width="{width_of(token)}" data-origin-height="1"'
            body += figure(f"./img/{caption}.png").replace("<img", f"<img {size}") + f"<p>{caption}</p>"
        files = {f"img/{caption}.png": picture_of(token) for caption, token in self.pictures}
        tags = "".join(f"#{tag} " for tag in self.tags)
        return Entry(self.number, body, self.title, category=self.category, tags=tags, files=files)


@dataclass
class Blog:
    root: str
    """The backup's top folder, which may or may not tell the blog's name."""
    posts: dict[int, Version] = field(default_factory=dict)
    left_out: set[int] = field(default_factory=set)
    _serial: count = field(default_factory=count)

    def __post_init__(self):
        for number in NUMBERS:
            pictures = ((self.token("c"), self.token("p")),)
            self.posts[number] = Version(
                number, self.token("t"), (self.token("w"),), pictures, ("여름", self.token("g"))
            )

    @property
    def backed_up(self):
        return {number: post for number, post in self.posts.items() if number not in self.left_out}

    def token(self, kind):
        return f"{kind}{next(self._serial)}z"

    def write_backup(self, folder):
        entries = [post.entry() for post in self.backed_up.values()]
        return write_zip(folder / "backup.zip", members(entries, self.root))

    def change(self, number, how):
        if how == "leave or return":
            self.left_out ^= {number} if len(self.left_out | {number}) < len(NUMBERS) else set()
        else:
            self.posts[number] = replace(self.posts[number], **CHANGES[how](self, self.posts[number]))


CHANGES = {
    "add a word": lambda blog, post: {"words": (*post.words, blog.token("w"))},
    "drop a word": lambda blog, post: {"words": post.words[1:]},
    "retitle": lambda blog, post: {"title": blog.token("t")},
    "add a picture": lambda blog, post: {"pictures": (*post.pictures, (blog.token("c"), blog.token("p")))},
    "drop a picture": lambda blog, post: {"pictures": post.pictures[1:]},
    "replace pictures": lambda blog, post: {
        "pictures": tuple((it, blog.token("p")) for it, _ in post.pictures)
    },
    "retag": lambda blog, post: {"tags": () if post.tags else ("여름", blog.token("g"))},
    "add a tag": lambda blog, post: {"tags": (*post.tags, blog.token("g"))},
    "move": lambda blog, post: {
        "category": {"여행/국내": "요리", "요리": ""}.get(post.category, "여행/국내")
    },
    "make a notice": lambda blog, post: {"category": "공지사항"},
    "leave or return": None,
}
