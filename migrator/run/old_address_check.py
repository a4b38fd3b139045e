"""`verify --old-addresses`"""

from concurrent.futures import ThreadPoolExecutor

from migrator.inputs import Inputs
from migrator.run import redirecting
from migrator.run.front_end import FrontEnd
from migrator.sync.plan import Plan
from migrator.targets.live.live_target import LiveTarget


def check_old_addresses(
    target: LiveTarget, inputs: Inputs, plan: Plan, pool: ThreadPoolExecutor, front: FrontEnd
) -> int:
    links = {number: copy.post.link for number, copy in target.holdings.copies.items() if copy.is_public}
    return redirecting.check_old_addresses(target.site, inputs, plan, links, pool, front).missed
