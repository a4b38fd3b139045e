"""Looks at the new site as a visitor and a crawler do, and says what would cost readers. Changes nothing."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from protego import Protego

from migrator.config.loading import require_site
from migrator.config.settings import Route, Settings
from migrator.config.typed_addresses import tistory_name
from migrator.errors import UserError
from migrator.files.naming import hash_of
from migrator.files.remote import is_kakao_file
from migrator.i18n import N_, Message, _, note_text
from migrator.model import Login
from migrator.redirects.old_addresses import AddressBook, MovedPost
from migrator.redirects.plugin import PLUGIN_FILE
from migrator.redirects.rule_files import ADS_FILE, NOTICE_FILE
from migrator.report.rendering import write_page
from migrator.run.front_end import Advance, FrontEnd, cancellable_progress
from migrator.run.redirecting import FOLDER, how_to_install, how_to_redirect
from migrator.tistory.profile import load_profile
from migrator.web.html import WebPage, decoded_text
from migrator.web.pace import Pacer
from migrator.wordpress import diagnosis
from migrator.wordpress.as_visitor import Visitor
from migrator.wordpress.connection import Connection
from migrator.wordpress.errors import CertificateError, SiteError
from migrator.wordpress.findings import SiteNotReadyError
from processors.notes import Note

PAGE_FILE = "go-live.html"

_TITLES = {
    "https": N_("A secure connection (https)"),
    "indexable": N_("Open to search engines"),
    "sitemap": N_("The sitemap"),
    "old_addresses": N_("Old addresses lead to their posts"),
    "permalinks": N_("The permalink setting"),
    "pictures": N_("Pictures come from the site itself"),
    "previews": N_("Previews in search results and chats"),
    "ownership": N_("Ownership proofs for search engines"),
    "ads_txt": N_("ads.txt for AdSense"),
    "adsense": N_("The AdSense code"),
    "analytics": N_("The Analytics code"),
}
_POSTS_TRIED = 10  # security plugins bar a visitor who meets many missing pages
_CRAWLERS = ("Googlebot", "Yeti")  # the second is Naver's
_USUAL_SITEMAPS = ("/wp-sitemap.xml", "/sitemap_index.xml", "/sitemap.xml", "/?sitemap=index")


@dataclass(frozen=True)
class Check:
    name: str
    problem: Note | None
    """What is wrong, and how to mend it."""

    @property
    def ok(self) -> bool:
        return self.problem is None

    @property
    def title(self) -> str:
        return _(_TITLES[self.name])


@dataclass(frozen=True)
class Readiness:
    site: str
    checks: Sequence[Check]
    """Those that apply to this blog."""
    steps: Sequence[Note]
    """What only the owner can do, in its order."""
    page: Path

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)

    def as_json(self) -> dict[str, object]:
        checks = [
            {"name": it.name, "ok": it.ok, "title": it.title, "message": it.problem and note_text(it.problem)}
            for it in self.checks
        ]
        steps = list(map(note_text, self.steps))
        return {"site": self.site, "ok": self.ok, "checks": checks, "steps": steps, "page": str(self.page)}


def go_live(settings: Settings, front: FrontEnd) -> Readiness:
    site, out = require_site(settings), settings.out
    if not (book := AddressBook.load(out)):
        raise UserError(Message("{path} holds no move of the whole blog. {remedy.migrate_again}", path=out))
    pacer = Pacer(settings.rate_limit_per_worker)
    connection = Connection(site, Login("", ""), 1, pacer, front.stopping, front.tell)
    sitemap = None
    with closing(connection), cancellable_progress(front, _("Looking at the site")) as advance:
        try:
            visit = _Visit(Visitor(connection), book, out, advance)
            checks, sitemap = list(visit.checks()), visit.sitemap
        except SiteError as error:
            finding = diagnosis.of_failure(site, error, Route.REST)
            if not isinstance(error, CertificateError):
                raise SiteNotReadyError([finding]) from None
            checks = [Check("https", finding.note)]  # a browser shows nothing else either
    steps = list(_steps(site, sitemap or site + _USUAL_SITEMAPS[0], book.blogs, out))
    result = Readiness(site, checks, steps, out / PAGE_FILE)
    write_page(result.page, "go_live.html", result=result, now=datetime.now().astimezone(), worded=note_text)
    return result


class _Visit:
    """The home page and a sample of the moved posts. Each check gives its problem, or None."""

    def __init__(self, visitor: Visitor, book: AddressBook, out: Path, advance: Advance) -> None:
        self._visitor, self._site, self._out = visitor, visitor.connection.url, out
        self._profile = load_profile(out)
        self._home = WebPage(visitor.front_page())
        self._pages: list[WebPage] = []
        self._missed_paths: list[str] = []
        sample = _spread([post for post in book.posts if post.is_public] or self._published_since(book.posts))
        for done, post in enumerate(sample, 1):
            self._try(post)
            advance(done, len(sample))

    def _try(self, post: MovedPost) -> None:
        reply = self._visitor.read(self._site + post.address)
        if not reply or reply.url == self._home.url:  # some plugins send every missing page home
            return
        self._pages.append(page := WebPage(reply))
        for path in post.old_paths:
            if not self._visitor.is_led(path, page.url, _permalink(page)):
                self._missed_paths.append(path)
                return

    def _published_since(self, posts: Sequence[MovedPost]) -> Sequence[MovedPost]:
        """Those whose slug or id the feed shows; failing that, any might be."""
        feed = self._visitor.read(f"{self._site}/?feed=rss2")
        shown = set(re.findall(r"[/=]([\w%-]+)(?=/?</(?:link|guid)>)", decoded_text(feed) if feed else ""))
        return [post for post in posts if post.address.rpartition("=")[2] in shown] or posts

    def checks(self) -> Iterator[Check]:
        profile = self._profile
        yield Check("https", self._https())
        yield Check("indexable", self._indexable())
        yield Check("sitemap", self._sitemap())
        yield Check("old_addresses", self._old_addresses())
        if self._pages:
            yield Check("permalinks", self._permalinks())
            yield Check("pictures", self._pictures())
            yield Check("previews", self._previews())
        if profile.proofs:
            yield Check("ownership", self._ownership())
        if profile.adsense:
            yield Check("ads_txt", self._ads_txt())
            yield Check("adsense", self._script(profile.adsense, "adsbygoogle.js"))
        if profile.analytics:  # Google's own plugin names the same account by a "GT-" id
            yield Check("analytics", self._script(profile.analytics, profile.analytics, "gtag/js?id=GT-"))

    def _https(self) -> Note | None:
        parts = urlsplit(self._home.url)
        if parts.scheme != "https":
            return Message(
                "The site is served over http, so browsers call it not secure. Get a certificate from your "
                "host, then begin both addresses under Settings > General with https."
            )
        with suppress(SiteError):  # nothing listens there, so no second copy exists
            plain = None if parts.port else self._visitor.read(parts._replace(scheme="http").geturl())
            if plain and plain.url.startswith("http:"):
                return Message(
                    "The site also answers over http, where old links lead. Have your host redirect http to "
                    "https."
                )
        return None

    @cached_property
    def _robots(self) -> Protego:
        reply = self._visitor.read(urljoin(self._site, "/robots.txt"))
        return Protego.parse(decoded_text(reply) if reply else "")

    def _indexable(self) -> Note | None:
        pages = [self._home, *self._pages]
        if any(map(_forbids_indexing, pages)):
            return Message(
                'The site asks search engines to leave it out. Under Settings > Reading, untick "Discourage '
                'search engines from indexing this site"; if that is unticked, look in your SEO plugin.'
            )
        for crawler in _CRAWLERS:
            if not all(self._robots.can_fetch(page.url, crawler) for page in pages):
                return Message(
                    "robots.txt keeps {crawler} out. Remove its Disallow line, in that file on your host or "
                    "in your SEO plugin.",
                    crawler=crawler,
                )
        return None

    @cached_property
    def sitemap(self) -> str | None:
        for url in dict.fromkeys([*self._robots.sitemaps, *(self._site + it for it in _USUAL_SITEMAPS)]):
            if (reply := self._visitor.read(url)) and re.search(rb"<(urlset|sitemapindex)\b", reply.body):
                return reply.url
        return None

    def _sitemap(self) -> Note | None:
        if self.sitemap:
            return None
        return Message(
            "No sitemap was found. WordPress has one only while search engines are allowed under Settings > "
            "Reading; an SEO plugin has a switch for its own."
        )

    def _old_addresses(self) -> Note | None:
        if not self._pages:
            return Message(
                "None of the moved posts that were tried is public on the site. Import or publish them first."
            )
        if not self._missed_paths:
            return None
        fix = how_to_redirect(self._site, self._out)
        if any("?" in link or "/index.php/" in link for link in map(_permalink, self._pages)):
            fix = Message('Under Settings > Permalinks, choose "Post name" and save. {then}', then=fix)
        return Message(
            "{count} of {total} posts that were tried are not reached from an old address, such as {path}. "
            "{fix}",
            count=len(self._missed_paths),
            total=len(self._pages),
            path=self._missed_paths[0],
            fix=fix,
        )

    def _permalinks(self) -> Note | None:
        # WordPress gives no post a slug of digits alone, so these are its ids.
        if not any(re.fullmatch(r"/\d+/?", urlsplit(_permalink(page)).path) for page in self._pages):
            return None
        return Message(
            "Permalinks are WordPress's own numbers, so an old address such as /123 shows another post. "
            'Under Settings > Permalinks, choose "Post name" and save.'
        )

    def _pictures(self) -> Note | None:
        for page in self._pages:
            pictures = _addresses(page, "//img/@src | //img/@data-src")
            ours = [url for url in pictures if hash_of(url)]
            # A CDN serves the theme's files too.
            assets = _addresses(page, "//script/@src | //link[@rel='stylesheet']/@href")
            own_origins = {_origin(url) for url in (page.url, *assets)}
            host = urlsplit(page.url).netloc
            if strays := [it for it in ours if _origin(it) not in own_origins and f"/{host}/" not in it[8:]]:
                return Message(
                    "Pictures still come from {origin}, and will vanish with it. Open the dashboard, and the "
                    "plugin corrects their addresses. If it is not installed, upload {path} first.",
                    origin=_origin(strays[0]),
                    path=self._out / FOLDER / PLUGIN_FILE,
                )
            if ours and self._visitor.is_on_site(ours[0]) and not self._visitor.serves_file(ours[0]):
                return Message(
                    "A picture is missing from the site: {url} After an import, copy the uploads folder into "
                    "wp-content. {remedy.verify}",
                    url=ours[0],
                )
            if any(map(is_kakao_file, pictures)):
                return Message(
                    "{url} still loads a picture from Kakao, which will vanish with the old blog. The report "
                    "names each such post.",
                    url=page.url,
                )
        return None

    def _previews(self) -> Note | None:
        if any(page.has_card for page in self._pages):
            return None
        return Message(
            "Posts have no description or picture for search results and KakaoTalk. {fix}", fix=self._switch()
        )

    def _ownership(self) -> Note | None:
        absent = [name for name, value in self._profile.proofs if value not in self._home.meta.get(name, ())]
        return self._absent(", ".join(dict.fromkeys(absent))) if absent else None

    def _ads_txt(self) -> Note | None:
        reply = self._visitor.read(urljoin(self._site, "/ads.txt"))
        publisher = self._profile.adsense.removeprefix("ca-")
        if reply and re.search(rf"(?im)^\W*google\.com\s*,\s*{publisher}\b", decoded_text(reply)):
            return None
        return Message(
            "/ads.txt does not name your AdSense account, so ads may stop. The plugin serves it; if that is "
            "active already, add the line in {path} to a file of that name at the root of your domain.",
            path=self._out / FOLDER / ADS_FILE,
        )

    def _script(self, account: str, *signs: str) -> Note | None:
        found = (page.tree.xpath("//script/@* | //script/text()") for page in (self._home, *self._pages))
        code = "\n".join(text for texts in found for text in texts)
        return None if any(sign in code for sign in signs) else self._absent(account)

    def _absent(self, what: str) -> Note:
        return Message("The old blog had {what}, and the site has not. {fix}", what=what, fix=self._switch())

    def _switch(self) -> Note:
        if self._missed_paths or not self._pages:
            return how_to_install(self._out)
        return Message(
            "Switch it on under Settings > Tistory, and empty any page cache. If that page is missing, "
            "upload {path} again.",
            path=self._out / FOLDER / PLUGIN_FILE,
        )


def _spread(posts: Sequence[MovedPost]) -> list[MovedPost]:
    """Evenly from the first to the last."""
    places = (step * (len(posts) - 1) // (_POSTS_TRIED - 1) for step in range(_POSTS_TRIED))
    return [posts[place] for place in dict.fromkeys(places)] if posts else []


def _forbids_indexing(page: WebPage) -> bool:
    tags = (value for name in ("robots", *_CRAWLERS) for value in page.meta.get(name.lower(), ()))
    rules = ",".join([page.reply.headers.get("X-Robots-Tag", ""), *tags])
    return bool(re.search(r"noindex|(^|,)\s*none\b", rules, re.I))


def _addresses(page: WebPage, xpath: str) -> list[str]:
    found = []
    for address in page.tree.xpath(xpath):
        with suppress(ValueError):
            found.append(urljoin(page.url, address))
    return found


def _permalink(page: WebPage) -> str:
    return next(iter(_addresses(page, "//link[@rel='canonical']/@href")), page.url)


def _origin(url: str) -> str:
    return "/".join(url.split("/")[:3])


def _steps(site: str, sitemap: str, blogs: Sequence[str], out: Path) -> Iterator[Note]:
    own_domains = [urlsplit(blog).netloc for blog in blogs if not tistory_name(blog)]
    profile = load_profile(out)
    has_adsense = bool(profile.adsense)
    if not profile.read_at:
        yield Message(
            "The old blog's ownership proofs, AdSense and Analytics were never read, so the plugin lacks "
            "them. {remedy.ask_old_blog} Then upload the plugin again."
        )
    if own_domains:
        if urlsplit(site).netloc.removeprefix("www.") not in (it.removeprefix("www.") for it in own_domains):
            yield from _steps_of_domain_switch(own_domains[0])
            sitemap = f"https://{own_domains[0]}{sitemap.removeprefix(_origin(sitemap))}"
        yield Message(
            "Submit {sitemap} in Google Search Console (Sitemaps) and in Naver Search Advisor (요청 > "
            "사이트맵 제출), and remove Tistory's sitemap and feed there.",
            sitemap=sitemap,
        )
        if has_adsense:
            yield Message(
                "In AdSense, under Sites, see that your domain is still ready and ads.txt is found."
            )
        yield Message(
            "The same text is still at your tistory.com address. Once your domain shows the new site, make "
            "the posts there private, so that search engines do not prefer them."
        )
    else:
        yield Message(
            "In Tistory, open 스킨 편집 > html 편집, and paste {path} just below the line that begins with "
            "<body. Do not redirect by script: owners report being suspended for that.",
            path=out / FOLDER / NOTICE_FILE,
        )
        yield Message(
            "Add the new site in Google Search Console and in Naver Search Advisor, and submit {sitemap} in "
            "both. If either gives you a new HTML tag, paste it under Settings > Tistory.",
            sitemap=sitemap,
        )
        if has_adsense:
            yield Message(
                "In AdSense, add the new site under Sites and request a review. It shows no ads until that "
                "has passed, which can take weeks."
            )
        yield Message(
            "Search engines show one of two copies of a text, usually the older. When they have indexed the "
            "new site, cut the old posts down to a link or make them private, a few each day: owners report "
            "being locked out for hundreds of edits within hours."
        )
    yield Message(
        "Once you have made old posts private, do not run the move again: what the old blog hides is made "
        "private on the new site too."
    )
    yield Message(
        "Close the old blog last, when everything has arrived and searches have led to the new site for some "
        "months. Closing cannot be undone, so keep the backup."
    )


def _steps_of_domain_switch(domain: str) -> Iterator[Note]:
    yield Message(
        "Finish the move while {domain} still shows the old blog. Then add the domain to the site at your "
        "host, point its DNS records there, and have the host issue its https certificate.",
        domain=domain,
    )
    yield Message(
        "When the domain reaches WordPress, enter https://{domain} as both addresses under Settings > "
        "General. Log in again, and keep the dashboard open while the plugin corrects the posts.",
        domain=domain,
    )
    yield Message(
        "Remove the domain from Tistory (관리 > 블로그 > 개인 도메인 설정), and repeat this check with "
        "https://{domain} as the site.",
        domain=domain,
    )
