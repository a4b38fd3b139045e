"""The target that plans like the real one and sends nothing."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from pathlib import Path

from migrator.convert import ConvertedPost
from migrator.model import MediaFile, Outcome
from migrator.plan.planning import Existing, Plan
from migrator.targets.target import Delivery, Target


@dataclass(frozen=True)
class DryRun:
    real: Target

    def existing(self) -> Existing:
        return self.real.existing()

    def deliver(self, plan: Plan, posts: Iterable[ConvertedPost]) -> Generator[Delivery, None, None]:
        return (Delivery(post, Outcome.PLANNED, post.planned.status, post.planned.slug) for post in posts)

    def saved_path(self, file: MediaFile) -> Path | None:
        return None
