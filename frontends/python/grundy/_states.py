"""Python's values, written in the language."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from typing import Any, Protocol, SupportsIndex, Union, runtime_checkable


@runtime_checkable
class Network(Protocol):
    """A networkx graph."""

    @property
    def nodes(self) -> Iterable[Any]: ...

    @property
    def edges(self) -> Any: ...

    def is_directed(self) -> bool: ...


#: A heap, a tuple of coordinates, a list, a set, a list of edges, a graph, or typed text.
State = Union[SupportsIndex, str, Iterable[Any], Network]


def state(value: State) -> str:
    """A list of pairs is a graph here, since a list coordinate holds only integers."""
    if isinstance(value, tuple):
        return f"({', '.join(map(state, value))})"
    written = expression(value)
    is_edges = not isinstance(value, str) and written[1:].startswith("[")
    return f"undirected({written})" if is_edges else written


def expression(value: object) -> str:
    """Text is an expression already."""
    if isinstance(value, (str, bool)):
        return str(value)
    if isinstance(value, Network):
        return _graph(value)
    if isinstance(value, range) and value.step == 1:
        return f"({value.start}..<{value.stop})"
    if isinstance(value, Iterable):
        items = ", ".join(map(expression, value))
        return f"{{{items}}}" if isinstance(value, AbstractSet) else f"[{items}]"
    return str(operator.index(value))  # type: ignore[arg-type]


def _graph(network: Network) -> str:
    nodes = list(network.nodes)
    is_numbered = all(isinstance(node, SupportsIndex) and int(node) >= 0 for node in nodes)
    number = {node: int(node) if is_numbered else place for place, node in enumerate(nodes)}
    edges = [[number[first], number[second]] for first, second in network.edges()]
    kind = "directed" if network.is_directed() else "undirected"
    return f"{kind}({edges}, {list(number.values())})"
