"""Answers, which print as the command's do and show as tables and pictures in a notebook."""

from __future__ import annotations

import html
import json
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, TypeVar

from grundy._states import State

_STYLES = {
    "strong": "font-weight: bold",
    "faint": "opacity: 0.65",
    "good": "font-weight: bold; color: #2e9e5b",
    "bad": "font-weight: bold; color: #d9363e",
    "losing": "font-weight: bold; color: #d55e00",
}
_Kind = TypeVar("_Kind", bound="Report")


@dataclass(frozen=True, repr=False)
class Report:
    """An answer. `data` is what the command prints with `--json`."""

    data: dict[str, Any]
    _pieces: list[tuple[str, str]] = field(compare=False)

    @classmethod
    def _of(cls: type[_Kind], rendered: tuple[str, str], **given: Any) -> _Kind:
        data, pieces = json.loads(rendered[0]), json.loads(rendered[1])
        named = {one.name: data.get(one.name) for one in fields(cls)}
        return cls(**{**named, **given, "data": data, "_pieces": pieces})

    def __repr__(self) -> str:
        return "".join(text for _, text in self._pieces).rstrip()

    def _repr_html_(self) -> str:
        spans = (
            f'<span style="{_STYLES.get(style, "")}">{html.escape(text)}</span>'
            for style, text in self._pieces
        )
        return f"<pre>{''.join(spans)}</pre>"


@dataclass(frozen=True, repr=False)
class Move:
    """The component at `index`, which is `before`, turns into the components `after`."""

    index: int
    before: State
    after: list[State]
    line: int
    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Solution(Report):
    """Who wins, the value if it is known, and the winning moves."""

    winner: Literal["first", "second", "draw"]
    sg: int | None
    basis: Literal["computed", "proved", "conjectured"]
    moves: list[Move]
    truncated: bool


@dataclass(frozen=True)
class Option:
    """A move, with the value and the outcome of the whole position after it."""

    move: Move
    sg: int | None
    outcome: Literal["N", "P", "D"]


@dataclass(frozen=True, repr=False)
class Moves(Report):
    """The legal moves."""

    options: list[Option]
    truncated: bool

    def __iter__(self) -> Iterator[Option]:
        return iter(self.options)

    def __len__(self) -> int:
        return len(self.options)


@dataclass(frozen=True, repr=False)
class Period(Report):
    """From `preperiod` on, a heap that is `period` larger has a value that is `saltus` larger."""

    status: Literal["proved", "observed", "none"]
    preperiod: int | None
    period: int | None
    saltus: int | None
    theorem: str | None


@dataclass(frozen=True, repr=False)
class Pattern(Report):
    """A formula in the language, if one was found."""

    status: Literal["proved", "conjectured", "none"]
    formula: str | None
    checked: int


@dataclass(frozen=True, repr=False)
class Quotient(Report):
    """A misère quotient. If it is partial, it holds for the sums of heaps up to `heap`."""

    status: Literal["proved", "partial"]
    heap: int | None
    order: int
    p_size: int
    preperiod: int | None
    period: int | None


@dataclass(frozen=True)
class Picture:
    """A drawing."""

    svg: str = field(repr=False)

    def save(self, path: str | Path) -> None:
        """Writes it as SVG."""
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"a picture is SVG, so the name of its file ends in .svg: {path}")
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg
