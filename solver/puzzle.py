"""What a puzzle must say about itself, and what it may add to be solved faster.

A subclass of `Puzzle` is a kind of puzzle, and each object of it is an instance. States are
hashable values. Moves are text, one word each.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeAlias, TypeVar

from solver.errors import IllegalMove, quote
from solver.parts import Parts
from solver.variants import authors_members, outdated_shortcuts

if TYPE_CHECKING:
    from random import Random

    from solver.kernels.kernel import Kernel
    from solver.search.analysis import Analysis
    from solver.search.bounds import Bound

State = TypeVar("State", bound=Hashable)
Moves = Callable[[Any], Iterable[tuple[str, Any]]]


class Option(NamedTuple):
    """A `name=value` setting. The instance keeps its value in the attribute of that name."""

    default: str
    choices: tuple[str, ...] = ()
    """The values allowed, matched in any letter case. Empty where `parse` judges the value."""


class Backwards(NamedTuple):
    """What a search from the goals needs."""

    goals: Sequence[Any]
    moves: Moves
    """Each move that leads to a state, with the state that it leads from."""


class Puzzle(ABC, Generic[State]):
    # The rules. These three are enough for `solver.solve`.

    @abstractmethod
    def start(self) -> State:
        """The state before the first move."""

    @abstractmethod
    def moves(self, state: State) -> Iterable[tuple[str, State]]:
        """Each legal move and the state that it gives. Their order settles ties between paths."""

    @abstractmethod
    def is_goal(self, state: State) -> bool:
        """Whether the puzzle is solved in this state."""

    # The text forms. Files and the store need `name`, `parse` and `arguments`.

    name: ClassVar[str] = "puzzle"
    """The first word of the one-line form."""
    extensions: ClassVar[tuple[str, ...]] = ()
    """File extensions, such as `.fen`, that mean this puzzle as `.NAME` does."""
    options: ClassVar[Mapping[str, Option]] = {}
    optional_parts: ClassVar[Parts] = Parts()
    """Its own file forms, notation, generator and pictures."""

    @classmethod
    def parse(cls, words: Sequence[str], options: Mapping[str, str]) -> Self:
        """Read the words after the name. `options` has a value for every declared option.

        Raises InvalidInstance, or any other ValueError, with the cause.
        """
        raise NotImplementedError(f"{cls.__name__} has no one-line form")

    def arguments(self) -> str:
        """The words that `parse` reads. Instances that print alike are one instance."""
        raise NotImplementedError(f"{type(self).__name__} has no one-line form")

    def format_state(self, state: State) -> str:
        """The state on one line."""
        return str(state)

    def draw_state(self, state: State) -> str:
        """The state as solution.txt shows it: one line or several, none of them blank."""
        return self.format_state(state)

    def __str__(self) -> str:
        """The one-line form, without the options that have their default value."""
        if type(self).arguments is Puzzle.arguments:
            return repr(self)
        line = f"{self.name} {self.arguments()}"
        for name in sorted(self.options):
            if (value := str(getattr(self, name))) != self.options[name].default:
                line += f" {name}={value}"
        return line

    def starting_at(self, state: State) -> Self | None:
        """The same puzzle with this state as its start, or None if no instance starts there.

        By default, what `parse` makes of the state, where an instance's words are just its start.
        """
        has_words = type(self).arguments is not Puzzle.arguments
        if not has_words or self.arguments() != self.format_state(self.start()):
            return None
        options = options_of(self)
        try:
            other = self.parse(self.format_state(state).split(), options)
        except (ValueError, NotImplementedError):
            return None
        return other if (other.start(), other.goals()) == (state, self.goals()) else None

    @classmethod
    def random(cls, rng: Random, options: Mapping[str, str]) -> Self:
        """Any instance, solvable or not, for `pipeline generate` to sift."""
        raise NotImplementedError(f"{cls.name} has no generator")

    # Speed. Each of these is optional, and none may change an answer.

    def apply(self, state: State, move: str) -> State:
        """The state after one move, or IllegalMove. Override it to replay without a search."""
        for legal, after in self.moves(state):
            if legal == move:
                return after
        raise IllegalMove(f"{quote(move)} is not a legal move here")

    def why_unsolvable(self, state: State) -> str | None:
        """A reason, found without searching, why no goal can be reached from this state."""
        return None

    def obvious_path(self, state: State) -> list[str] | None:
        """The first shortest path from this state, if that is known without searching."""
        return None

    def fewest_moves_left(self, state: State) -> int:
        """A number of moves that no solution from this state can beat. For `heuristic`."""
        return 0

    def canonical(self, state: State) -> Hashable:
        """One value for all the states that a symmetry of the moves and the goal makes alike."""
        return state

    def goals(self) -> Sequence[State]:
        """Every goal state, if they are few. With `reversible`, for `bidirectional`."""
        return ()

    def backward_rules(self, start: State) -> Backwards | None:
        """The rules run backwards, if they can be worked out and so need no `reversible`."""
        return None

    def rule_analysis(self, start: State) -> Analysis | None:
        """What can be worked out from its rules, if they are data."""
        return None

    def known_state_count(self) -> int | None:
        """How many states the start can reach, if that is known without a search. For `explore`."""
        return None

    def goal_key(self, start: State) -> str | None:
        """A name shared by the searches that the same tables of distances serve."""
        return None

    def kernel(self, start: State) -> Kernel | None:
        """The compiled twin of these rules, or None if the instance does not fit its packing."""
        return None

    def compiled_bound(self) -> Bound | None:
        """A lower bound that is read from tables, with its own kernel. For `heuristic`."""
        return None

    reversible: ClassVar[bool] = False
    """Whether one move can undo any move."""
    equal_lengths: ClassVar[bool] = False
    """Whether all solutions have one length. For `dfs`."""
    fans_out: ClassVar[bool] = True
    """Whether layers grow with depth. If not, meeting in the middle saves nothing."""

    def _named_functions(self, moves: Container[str] | None = None) -> list[str]:
        """The functions in its goal and its rules, or in the rules of just these moves."""
        return []

    _outdated: ClassVar[frozenset[str]] = frozenset()
    _claims: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls._outdated = outdated_shortcuts(cls, Puzzle)
        cls._claims = authors_members(cls) - cls._outdated


def options_of(puzzle: Puzzle[State]) -> dict[str, str]:
    """An instance's options, as `parse` takes them."""
    return {name: str(getattr(puzzle, name)) for name in puzzle.options}


def move_player(puzzle: Puzzle[State]) -> Callable[[State, str], State]:
    """What replays a move: `apply`, unless that was inherited from a puzzle with other moves."""
    return partial(Puzzle.apply, puzzle) if "apply" in puzzle._outdated else puzzle.apply


AnyPuzzle: TypeAlias = Puzzle[Any]
Kind = TypeVar("Kind", bound=AnyPuzzle)
Catalog: TypeAlias = Mapping[str, type[AnyPuzzle]]
"""The kinds of puzzle that can be read, by name."""
