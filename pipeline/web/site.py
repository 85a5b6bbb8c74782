"""What one server shows, and how a route gets at it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, HTTPException, Path, Request

from models.filters import LARGEST_NUMBER
from pipeline.web.cards import Deck
from pipeline.web.referee import Referee

if TYPE_CHECKING:
    from models.database import Store
else:
    Store = object  # The game alone does not wait for SQLAlchemy.


@dataclass(frozen=True)
class Site:
    decks: Sequence[Deck]
    referee: Referee
    options: Mapping[str, str] = field(default_factory=dict)
    """From `--set`, for the boards that a player opens."""
    store: Store | None = None
    """Without one, the site is only the game."""


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _deck(request: Request) -> Deck:
    """The one that the address names, or else the first."""
    for deck in (await _site(request)).decks:
        if request.path_params.get("deck") in (None, deck.puzzle):
            return deck
    raise HTTPException(HTTPStatus.NOT_FOUND)


async def _store(request: Request) -> object:
    return request.app.state.site.store


Id = Annotated[int, Path(ge=0, le=LARGEST_NUMBER)]
ThisSite = Annotated[Site, Depends(_site)]
ThisDeck = Annotated[Deck, Depends(_deck)]
ThisStore = Annotated[Store, Depends(_store)]
