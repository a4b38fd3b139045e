"""Finds out whether the site is ready, and changes nothing on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from migrator.config.loading import require_site
from migrator.config.settings import Route, Settings
from migrator.i18n import Message, note_text
from migrator.run.front_end import FrontEnd
from migrator.run.live_site import (
    Forecast,
    convert_and_tally,
    log_in,
    open_planned_site,
    rehearse,
    tell_forecast,
)
from migrator.wordpress.connect import find_wordpress
from migrator.wordpress.discovery import Permalinks
from migrator.wordpress.findings import Finding, SiteNotReadyError
from migrator.wordpress.rehearsal import cautions_about
from migrator.wordpress.site import Site

_AUTHORIZATION_PAGE = "/wp-admin/authorize-application.php?app_name=tistory2wp"


@dataclass(frozen=True)
class SiteCheck:
    url: str
    wordpress_url: str | None = None
    site: Site | None = None
    """If logging in worked. Its connection is closed."""
    forecast: Forecast | None = None
    refusal: SiteNotReadyError | None = None

    @property
    def route(self) -> Route | None:
        """The one to use. None while the user must first mend the address or the login, or wait."""
        if self.refusal:
            return (
                Route.WXR if all(each.is_avoided_by_import_files for each in self.refusal.findings) else None
            )
        return self.site.api.route if self.site else None

    def as_json(self) -> dict[str, object]:
        site, errors = self.site, self.refusal.findings if self.refusal else ()
        warnings = map(Finding, cautions_about(site)) if site else ()
        return {
            "site": self.url,
            "ready": bool(site and not self.refusal),
            "route": self.route,
            "user": site and site.account.name,
            "wordpress_address": self.wordpress_url,
            "authorization_url": self.wordpress_url and self.wordpress_url + _AUTHORIZATION_PAGE,
            "permalinks": site and site.permalinks,
            "time_zone": site and site.account.time_zone,
            "findings": [_json_of(it, "error") for it in errors]
            + [_json_of(it, "warning") for it in warnings],
            "forecast": self.forecast and asdict(self.forecast),
        }


def check(settings: Settings, front: FrontEnd) -> SiteCheck:
    """What is wrong with the site or the login is in the result, and is not raised."""
    url, site, forecast = require_site(settings), None, None
    try:
        with _open_site(settings, front) as (site, forecast):
            _tell_settings(site, front)
            rehearse(site)
    except SiteNotReadyError as refusal:
        return SiteCheck(url, site.wordpress_url if site else None, site, forecast, refusal)
    return SiteCheck(url, site.wordpress_url, site, forecast)


def look_at_site(settings: Settings, front: FrontEnd) -> SiteCheck:
    """As much as can be checked before the user has a password."""
    url = require_site(settings)
    try:
        return SiteCheck(url, find_wordpress(url, settings, front.stopping, front.tell))
    except SiteNotReadyError as refusal:
        return SiteCheck(url, refusal=refusal)


def kinds_of_finding(error: Exception) -> set[str]:
    """What the site or the login had against a run, named as in `check`'s JSON. Empty for any other error."""
    return {each.note.kind.name for each in error.findings} if isinstance(error, SiteNotReadyError) else set()


@contextmanager
def _open_site(settings: Settings, front: FrontEnd) -> Iterator[tuple[Site, Forecast | None]]:
    if settings.backup:
        with open_planned_site(settings, front) as (target, inputs):
            convert_and_tally(target, inputs, front)
            yield target.executor.site, tell_forecast(target, inputs, front)
    else:
        with log_in(settings, front) as site:
            yield site, None


def _tell_settings(site: Site, front: FrontEnd) -> None:
    if site.permalinks is Permalinks.PLAIN:
        message = Message(
            'Permalinks are plain, as in /?p=123. For addresses that hold the title, choose "Post name" '
            "under Settings > Permalinks."
        )
        front.tell(message)
    elif site.permalinks:
        front.tell(Message("Permalinks are pretty, as chosen under Settings > Permalinks."))


def _json_of(finding: Finding, severity: str) -> dict[str, object]:
    note = finding.note
    return {
        "kind": note.kind.name,
        "severity": severity,
        "route": finding.route,
        "message": note_text(note),
        "details": dict(note.values),
    }
