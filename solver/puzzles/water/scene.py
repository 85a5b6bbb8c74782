"""Water as a row of jugs, each marked at the amount."""

from typing import Any

from solver.puzzles.water.rules import Levels, Water
from solver.scenes import Scene


class WaterScene(Scene[Water]):
    picture = "jugs"

    def backdrop(self) -> dict[str, Any]:
        amount, largest = self.puzzle.amount, max(self.puzzle.capacities)
        jugs = [
            {
                "capacity": str(capacity),
                "size": capacity / largest,
                "mark": amount / capacity if amount <= capacity else None,
            }
            for capacity in self.puzzle.capacities
        ]
        return {"jugs": jugs, "amount": str(amount)}

    def frame(self, state: Levels, move: str | None) -> list[dict[str, Any]]:
        return [
            {"level": str(level), "full": level / capacity, "goal": level == self.puzzle.amount}
            for level, capacity in zip(state, self.puzzle.capacities, strict=True)
        ]
