"""What one server shows, and how a route gets at it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from pipeline.web.cards import Deck
from solver import Limits


@dataclass(frozen=True)
class Site:
    deck: Deck
    limits: Limits
    """For each hint."""
    options: Mapping[str, str] = field(default_factory=dict)
    """From `--set`, for the boards that a player opens."""


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]
