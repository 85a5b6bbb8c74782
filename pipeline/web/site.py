"""What one server shows, and how a route gets at it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, Path, Request

from models.filters import LARGEST_NUMBER
from pipeline.inputs.plugins import Rulebook
from pipeline.web.cards import Deck
from solver import Limits

if TYPE_CHECKING:
    from models.database import Store


@dataclass(frozen=True, eq=False)
class Archive:
    """A store, and the rules by which its solutions are replayed."""

    store: Store
    rulebook: Rulebook


@dataclass(frozen=True)
class Site:
    deck: Deck
    limits: Limits
    """For each hint."""
    options: Mapping[str, str] = field(default_factory=dict)
    """From `--set`, for the boards that a player opens."""
    archive: Archive | None = None
    """Without one, the site is only the game."""


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _archive(request: Request) -> Archive:
    archive: Archive = request.app.state.site.archive
    return archive


Id = Annotated[int, Path(ge=0, le=LARGEST_NUMBER)]
ThisSite = Annotated[Site, Depends(_site)]
ThisArchive = Annotated[Archive, Depends(_archive)]
