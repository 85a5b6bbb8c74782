"""Every puzzle's reader for one page, and which of them gets it."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from solver.errors import InvalidInstance, quote
from solver.oneline import as_invalid, unknown_puzzle
from solver.parts import part
from solver.puzzle import AnyPuzzle
from solver.reading.captions import is_prose
from solver.reading.entries import Draft, Entry, failure, is_plugin
from solver.reading.page import Page
from solver.reading.reader import Claim, Reader

_Answer = TypeVar("_Answer")


class Readers:
    def __init__(self, page: Page) -> None:
        self.page, self.catalog = page, page.context.catalog
        self._made: dict[type[AnyPuzzle], Reader] = {}

    def ask(self, kind: type[AnyPuzzle], question: Callable[[Reader], _Answer]) -> _Answer:
        """Whatever a plugin's reader raises, or its taking too long, becomes InvalidInstance."""
        if not is_plugin(kind):
            return question(self._reader(kind))
        with self.page.context.time_limit:
            try:
                return question(self._reader(kind))
            except InvalidInstance:
                raise
            except (Exception, SystemExit) as error:
                raise as_invalid(kind, error) from error

    def claim(self, kind: type[AnyPuzzle]) -> Claim:
        try:
            return self.ask(kind, lambda reader: Claim(reader.claim()))
        except InvalidInstance:
            if kind is self.page.hint.kind:
                raise
            return Claim.NO  # A faulty reader spoils only its own puzzle's files.

    def claimant(self) -> type[AnyPuzzle]:
        """The puzzle with the surest claim. The hint settles a tie, and nothing else does."""
        hinted = self.page.hint.kind
        if hinted and self.claim(hinted) is Claim.CERTAINLY:
            return hinted
        claims = {kind: self.claim(kind) for kind in self.catalog.values()}
        surest = [kind for kind in claims if claims[kind] == max(claims.values()) > Claim.NO]
        if len(surest) == 1:
            return surest[0]
        if not (surest or self.page.head):
            raise InvalidInstance("the file holds no instance")
        if hinted and (hinted in surest or not (surest or self._misnamed())):
            return hinted
        if surest and not self._misnamed():
            raise self.tie(surest, self._first_line())
        raise self._unclaimed()

    def claimants_of_line(self, text: str) -> list[type[AnyPuzzle]]:
        kinds = self.catalog.values()
        found = [kind for kind in kinds if self.ask(kind, lambda reader: reader.claims_line(text))]
        return [kind for kind in found if kind is self.page.hint.kind] or found

    def tie(self, kinds: list[type[AnyPuzzle]], line: int) -> InvalidInstance:
        hints = " and ".join(kind.name for kind in self.page.hint.kinds)
        is_bare = not any(map(str.isalpha, dict(self.page.head).get(line, "?")))
        names = " or ".join(kind.name for kind in kinds)
        cause = f"{'bare numbers' if is_bare else 'this'} could be {names}"
        if hints:
            cause += f", and the path or --puzzle says {hints}"
        flags = " or ".join(f"--puzzle {kind.name}" for kind in kinds)
        return InvalidInstance(f"{cause}; write the puzzle's name first, or pass {flags}", line)

    def read(self, kind: type[AnyPuzzle]) -> Iterator[Entry]:
        """At least one entry."""
        line = 0
        try:
            drafts = self.ask(kind, lambda reader: iter(reader.read()))
            while draft := self.ask(kind, lambda _: next(map(Draft._make, drafts), None)):
                # A source is known by its line, so no two may share one.
                line = max(draft.line, line + 1)
                yield self.entry(kind, draft._replace(line=line))
            if not line:
                self.ask(kind, lambda reader: reader.check_notes(self.page.head))
                raise InvalidInstance(f"the file holds no instance of {kind.name}")
        except InvalidInstance as error:
            yield failure(max(error.line or 0, line + 1), error, kind, self._first_line())

    def entry(self, kind: type[AnyPuzzle], draft: Draft) -> Entry:
        try:
            return Entry(draft.line, self.page.build(kind, draft), None, kind.name)
        except InvalidInstance as error:
            return failure(draft.line, error, kind, draft.line)

    def _first_line(self) -> int:
        return self.page.head[0].number if self.page.head else 1

    def _reader(self, kind: type[AnyPuzzle]) -> Reader:
        if kind not in self._made:
            self._made[kind] = part(kind, "reader")(kind, self.page)
        return self._made[kind]

    def _misnamed(self) -> str | None:
        """The first word of every line, if they are all like one-line forms of one puzzle."""
        unlabelled = r"([A-Za-z][a-z-]{2,}+) \S*[\d/](?!.*[A-Za-z]:)"
        found = [re.match(unlabelled, text) for _, text in self.page.head]
        names = {name and name[1] for name in found}
        return names.pop() if len(names) == 1 else None

    def _unclaimed(self) -> InvalidInstance:
        lines = self.page.only_instance()
        number, text = next((line for line in lines if not is_prose(line.text)), lines[0])
        if name := self._misnamed():
            return InvalidInstance(unknown_puzzle(name, self.catalog).cause, number)
        cause = f"{quote(text)} starts no instance of {', '.join(self.catalog)}"
        return InvalidInstance(f"{cause}; a puzzle of your own needs its --plugin", number)
