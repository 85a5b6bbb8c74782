"""Water as jugs between a tap and a drain, each jug marked at the amount."""

import re
from math import ceil, isqrt

from solver.puzzles.water.rules import Levels, Water
from solver.scenes import Gesture, Picture, Piece, Scene, Spot, box, shape, text

_TALLEST, _ROW, _BAR = 1.7, 2.6, 0.55
"""The heights of the largest jug, of a row of jugs, and of the tap and the drain."""
_SMALLEST = 0.1
"""Of the tallest. Any less would show no level."""
_TAP = "M-.5.18h.3q.2 0 .2.2v.1h-.14V.4q0-.08-.08-.08H-.5zM-.36.18V.12h-.08V.08h.22v.04h-.08v.06z"
_DRAIN = "M-.5.2h.5l-.18.18v.1h-.14v-.1z"


class WaterScene(Scene[Water]):
    controls = (
        "Drag from the tap to a jug, from jug to jug, or to the drain. Or click both in turn."
    )

    def rules(self) -> str:
        return "Fill, pour and empty the jugs, until one of them holds exactly the amount."

    def picture(self, state: Levels) -> Picture:
        across = min(len(state), max(5, isqrt(2 * len(state))))
        width, bottom = max(4, 1.2 * across), _BAR + _ROW * ceil(len(state) / across)
        tap = Spot("the tap", (0, 0, width, _BAR), "fills a jug", "The tap")
        drain = Spot("the drain", (0, bottom, width, _BAR), "empties a jug")
        jugs, pieces, ground = [], [], []
        for spot, icon in (tap, _TAP), (drain, _DRAIN):
            top, name = spot.box[1], spot.name.split()[1].title()
            ground += [
                box("tray", spot.box, corner=0.1),
                shape("path", "hand", d=icon, transform=f"translate({width / 2 - 0.1} {top})"),
                text("", name, width / 2 + 0.35, top + _BAR / 2, 0.22),
            ]
        for jug, level in enumerate(state):
            row, column = divmod(jug, across)
            place = column * width / across, _BAR + row * _ROW, width / across, _ROW
            holds = f"{level} of {self.puzzle.capacities[jug]}"
            jugs.append(Spot(f"jug {jug + 1}", place, holds, f"Jug {jug + 1}"))
            pieces += self._jug(jugs[-1], level, self.puzzle.capacities[jug])
        caption = f"Goal: {self.puzzle.amount} in one jug"
        if min(self.puzzle.capacities) / max(self.puzzle.capacities) < _SMALLEST:
            caption += " (not to scale)"
        return Picture(
            (0, 0, width, bottom + _BAR), ground, [[tap], jugs, [drain]], pieces, caption
        )

    def _jug(self, spot: Spot, level: int, capacity: int) -> list[Piece]:
        (left, top, width, _), amount = spot.box, self.puzzle.amount
        height = _TALLEST * max(_SMALLEST, capacity / max(self.puzzle.capacities))
        # A drop shows, and so does room for one.
        depth = min(max(height * (level / capacity), 0.01), height - 0.01 * (level < capacity))
        css = "glass measured" if level == amount else "glass"
        glass = [
            shape("path", css, d=f"M-.42-{height}V0h.84V-{height}"),
            text("level", spot.holds, 0, 0.25, 0.22, 1.1),
            text("faint", spot.piece, 0, 0.52, 0.17),
        ]
        if amount <= capacity:
            glass.append(shape("path", "wanted", d=f"M-.42-{height * (amount / capacity):f}h.84"))
        where = f"translate({left + width / 2}px, {top + _TALLEST + 0.2}px)"
        water = [box("water", (-0.42, -1, 0.84, 1))]
        filled = f"{where} scale(1, {depth if level else 1e-4})"
        return [
            Piece(f"in {spot.name}", filled, water, [spot.name]),
            Piece(spot.name, where, glass, [spot.name]),
        ]

    def comment(self, state: Levels) -> str:
        return f"The jugs hold {', '.join(map(str, state))}."

    def gestures(self, before: Levels, move: str, after: Levels) -> list[Gesture]:
        jugs = [f"jug {number}" for number in re.findall("[0-9]+", move)]
        if move.startswith("fill"):
            return [Gesture([move], "the tap", jugs[0]), Gesture([move], jugs[0], "the tap")]
        return [Gesture([move], jugs[0], jugs[1] if move.startswith("pour") else "the drain")]
