"""Finds out whether the site is ready, and changes nothing on it."""

from migrator.config.settings import Route, Settings
from migrator.run.front_end import FrontEnd
from migrator.run.live_site import log_in, open_planned_site, tell_forecast


def check(settings: Settings, front: FrontEnd) -> Route:
    """Returns the route that works."""
    if not settings.backup:
        with log_in(settings, front) as site:
            return site.api.route
    with open_planned_site(settings, front) as (target, inputs, plan):
        tell_forecast(target, inputs, list(plan.posts.values()), front)
        return target.site.api.route
