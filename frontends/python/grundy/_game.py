"""A game, and the questions that it answers."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from grundy import _native
from grundy._results import (
    Move,
    Moves,
    Option,
    Pattern,
    Period,
    Picture,
    Quotient,
    Report,
    Solution,
)
from grundy._states import State, expression, state
from grundy._warnings import ConjectureWarning, RulesWarning

Measure = Literal["sg", "outcome"]
_Answer = TypeVar("_Answer")


class Game:
    """Rules, with their params set. It remembers what it has computed.

    `rules` is rule text, a built-in game's name, a code such as "0.77", or a `pathlib.Path`. The
    other arguments are the command's flags of those names. `timeout` is in seconds for each
    question, and `max_memory` is in bytes.

    A position is given as its components. If there are none, it is the file's `start`.
    """

    def __init__(
        self,
        rules: str | os.PathLike[str],
        *,
        params: Mapping[str, object] | None = None,
        game: str | None = None,
        misere: bool = False,
        trust_pattern: bool = False,
        encoding: str | None = None,
        timeout: float | None = None,
        max_memory: int | None = None,
        threads: int | None = None,
    ) -> None:
        self._rules = _native.Rules(rules, encoding)
        for warning in self._rules.warnings():
            warnings.warn(warning, RulesWarning, stacklevel=2)
        self._play = (game, misere, trust_pattern)
        self._limits = (timeout, max_memory, threads)
        self._set_up([(name, expression(value)) for name, value in (params or {}).items()])

    def _set_up(self, params: list[tuple[str, str]]) -> None:
        self._params = params
        self._solver = _native.Solver(self._rules, params, self._play, self._limits)

    def with_params(self, /, **params: object) -> Game:
        """The same game with these params replaced, by values or by expressions as text."""
        other = object.__new__(type(self))
        other._rules, other._play, other._limits = self._rules, self._play, self._limits
        other._set_up([*self._params, *((name, expression(v)) for name, v in params.items())])
        return other

    def __repr__(self) -> str:
        return f"<grundy.Game {self._solver.name}>"

    def _told(self, answer: _Answer) -> _Answer:
        for conjecture in self._solver.conjectures():
            message = f"conjectured, not proved: {conjecture}"
            warnings.warn(message, ConjectureWarning, stacklevel=3)
        return answer

    def sg(self, *position: State) -> int:
        """The Sprague-Grundy value, or in misère play the misère value."""
        return self._told(self._solver.sg(_written(position)))

    def wins(self, *position: State) -> bool:
        """Whether the player to move can force a win."""
        return self._told(self._solver.outcome(_written(position))) == "N"

    def loses(self, *position: State) -> bool:
        """Whether the other player can. In a drawn position neither does."""
        return self._told(self._solver.outcome(_written(position))) == "P"

    def solve(self, *position: State, most: int = 1000, explain: bool = False) -> Solution:
        """Who wins, with the first `most` winning moves."""
        rendered, moves = self._told(self._solver.solve(_written(position), most, explain))
        return Solution._of(rendered, moves=[Move(*move) for move in moves])

    def moves(self, *position: State, most: int = 1000) -> Moves:
        """The first `most` legal moves, each with the value that it leaves."""
        rendered, valued = self._told(self._solver.moves(_written(position), most))
        options = [Option(Move(*move), sg, outcome) for move, sg, outcome in valued]
        return Moves._of(rendered, options=options)

    def table(
        self, *ranges: range | int, of: Literal["sg", "outcome", "remoteness"] = "sg"
    ) -> NDArray[Any]:
        """An array with an axis for each range. An integer fixes its coordinate.

        An outcome is true where the player to move wins. If some entries are out of range, drawn
        or infinite, the array is masked there.
        """
        spans = list(map(_span, ranges))
        shape = [last - first + 1 for first, last in spans]
        cells, width, has_gaps = self._told(self._solver.table(spans, of))
        # NumPy does the widening, as it fills a large array faster.
        packed = np.frombuffer(cells, f"<i{width}").reshape(shape)
        table: NDArray[Any] = packed.astype(np.int64 if width == 8 else np.int32, copy=False)
        if has_gaps:
            table = np.ma.masked_less(table, 0)
        steps = (slice(None, None, one.step) if isinstance(one, range) else 0 for one in ranges)
        return (table == 1 if of == "outcome" else table)[(*steps, ...)]

    def period(self, *, of: Measure = "sg", max: int | None = None) -> Period:
        """Looks for a period among the heaps up to `max`, or for ten seconds, and proves it."""
        return Period._of(self._solver.period(of, max))

    def pattern(self, *, of: Measure = "sg", vary: Mapping[str, object] | None = None) -> Pattern:
        """Looks for a formula. `vary` makes params its arguments, as in `{"k": range(1, 9)}`."""
        variations = [f"{name} in {expression(values)}" for name, values in (vary or {}).items()]
        return Pattern._of(self._solver.pattern(of, variations))

    def quotient(self, *position: State, max: int | None = None) -> Quotient:
        """The misère quotient of the heaps, or of the components that follow from a position."""
        return Quotient._of(self._solver.quotient(_written(position), max))

    def judge(self, text: str) -> str:
        """What the `judge` block prints for this input. The game's params stay as they are."""
        other = self.with_params()
        return other._told(other._solver.judge(text))

    def emit(self, language: Literal["cpp", "python"] = "cpp") -> str:
        """A whole program that does what the `judge` block does."""
        source, conjectures = self._solver.emit(language)
        for conjecture in conjectures:
            message = f"conjectured, not proved: {conjecture}"
            warnings.warn(message, ConjectureWarning, stacklevel=2)
        return source

    def overview(self) -> Report:
        """The first values, the period and the verdict on `start`."""
        return Report._of(self._told(self._solver.overview()))

    def plot(self, *ranges: range | int, of: Measure = "sg") -> Picture:
        """The values against the heap, or as a heat map over two coordinates."""
        if any(isinstance(one, range) and one.step != 1 for one in ranges):
            raise ValueError("the ranges of a plot go up by 1")
        return Picture(self._told(self._solver.plot(list(map(_span, ranges)), of)))

    def draw(self, *position: State) -> Picture:
        """A board or a graph, with the value of each move on it."""
        return Picture(self._told(self._solver.draw(_written(position))))

    def graph(self, *position: State, depth: int | None = None) -> Picture:
        """The positions within `depth` moves, with their values and their moves."""
        return Picture(self._told(self._solver.graph(_written(position), depth)))


def _written(position: Iterable[State]) -> list[str]:
    return list(map(state, position))


def _span(axis: range | int) -> tuple[int, int]:
    if not isinstance(axis, range):
        return axis, axis
    if not axis:
        raise ValueError(f"{axis} is empty")
    return min(axis[0], axis[-1]), max(axis[0], axis[-1])
