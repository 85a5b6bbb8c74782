"""Which rows a page lists. Its address holds `report`'s options, so it can be bookmarked."""

from typing import Annotated, Any, ClassVar
from urllib.parse import urlencode

from pydantic import BaseModel, Field, model_validator

from models.database import Store
from models.filters import FIELDS, LARGEST_NUMBER, NEWEST_FIRST, Filters, Order
from pipeline.results.choosing import filters_of, order_of
from solver import ExplorationStatus, Status

PAGE_ROWS = 50
_FIRST, _LAST = ("id", "instance", "status"), ("run", "source")

_Number = Annotated[int, Field(ge=0, le=LARGEST_NUMBER)]


class View(BaseModel):
    address: ClassVar = "/"
    table_address: ClassVar = "/results/table"
    noun: ClassVar = "result"
    explored: ClassVar = False
    statuses: ClassVar[list[str]] = list(Status)
    fields: ClassVar = [*_FIRST, "length", "seconds", "states", "peak_memory", "engine", *_LAST]

    puzzle: str | None = None
    status: list[Status] = []
    run: str | None = None
    source: str | None = None
    find: str | None = None
    min_length: _Number | None = None
    max_length: _Number | None = None
    sort: str = "id"
    page: int = Field(1, ge=1, le=LARGEST_NUMBER // PAGE_ROWS)
    since: tuple[_Number, _Number] | None = None
    """For the page's script, as in `Filters`."""

    @model_validator(mode="before")
    @classmethod
    def _trimmed(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """A form sends its empty fields too, and a phone's keyboard adds a space to a word."""
        trimmed = {name: v.strip() if isinstance(v, str) else v for name, v in fields.items()}
        return {name: value for name, value in trimmed.items() if value not in ("", [""])}

    def link(self, address: str = "", **changes: object) -> str:
        """The address of this view with some fields changed, on its first page unless told."""
        changed = self.model_copy(update={"page": 1, "since": None, **changes})
        query = urlencode(changed.model_dump(exclude_defaults=True), doseq=True)
        return f"{address or self.address}?{query}"

    def filters(self, store: Store) -> Filters:
        chosen = self.puzzle, self.status, self.run, self.source, self.min_length, self.max_length
        return filters_of(store, *chosen)._replace(find=self.find, explored=self.explored)

    def order(self) -> Order:
        known = self.fields if self.explored else FIELDS
        return NEWEST_FIRST if self.sort == "newest" else order_of(self.sort, False, known)


class ExplorationView(View):
    address = "/explorations"
    table_address = "/explorations/table"
    noun = "exploration"
    explored = True
    statuses = list(ExplorationStatus)
    fields = [*_FIRST, "origin", "depth", "states", "dead", "solutions", "seconds", *_LAST]

    status: list[ExplorationStatus] = []  # type: ignore[assignment]
    sort: str = "-depth"
