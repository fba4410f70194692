"""A routed net's wires as a graph, to which mend.py joins new cells. Lengths are in nanometres."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

LAYERS = ("li1", "met1", "met2", "met3", "met4", "met5")
_VIAS = ("L1M1_PR_MR", "M1M2_PR", "M2M3_PR", "M3M4_PR", "M4M5_PR")
_MET1 = LAYERS.index("met1")
_LONGEST_PIECE = 10_000
_PIN_AS_WIRE = 12_000  # A pin weighs about as much.


class Node(NamedTuple):
    layer: int
    x: int
    y: int


class Piece(NamedTuple):
    """A straight wire, a via that goes up from `start`, or a patch around `start`."""

    start: Node
    end: Node
    via: str = ""
    extensions: tuple[int | None, int | None] = (None, None)
    patch: tuple[int, ...] = ()

    @property
    def length(self) -> int:
        return abs(self.end.x - self.start.x) + abs(self.end.y - self.start.y)


class Cut(NamedTuple):
    """A piece whose removal parts a net, and the share of the load that lies beyond it."""

    piece: Piece
    near: Node
    far: Node
    share: float


def stitch(one: Node, other: Node) -> list[Piece]:
    """The plainest path, on met1 and through whatever lies between. The router makes it legal."""
    vias = [
        Piece(end._replace(layer=below), end._replace(layer=below + 1), _VIAS[below])
        for end in (one, other)
        for below in range(*sorted((end.layer, _MET1)))
    ]
    corners = Node(_MET1, one.x, one.y), Node(_MET1, other.x, one.y), Node(_MET1, other.x, other.y)
    return vias + [Piece(start, end) for start, end in pairwise(corners) if start != end]


def without_contacts(pieces: Iterable[Piece], contacts: Sequence[Node], to: Node) -> list[Piece]:
    """The wires that reached a pin at `contacts`, led to another place instead."""
    kept = [piece for piece in pieces if piece.start.layer >= _MET1 or piece.start not in contacts]
    return kept + [piece for at in contacts for piece in stitch(at._replace(layer=_MET1), to)]


class Tree:
    """A net seen from its driver. `pins` has the nodes at which the wires touch each pin."""

    def __init__(
        self, pieces: Sequence[Piece], pins: Mapping[str, Sequence[Node]], driver: str
    ) -> None:
        self._pieces = without_overlaps(pieces, _LONGEST_PIECE)
        self._pins = pins
        neighbours: dict[Node, list[tuple[Node, Piece | None]]] = defaultdict(list)
        for piece in self._pieces:
            neighbours[piece.start].append((piece.end, piece))
            neighbours[piece.end].append((piece.start, piece))
        for contacts in pins.values():  # A net may pass through a pin.
            for node in contacts:
                neighbours[node] += [(other, None) for other in contacts]
        self._order = list(pins[driver])
        self._towards_driver: dict[Node, tuple[Node, Piece | None]] = {}
        for node in self._order:
            for other, joint in neighbours[node]:
                if other not in self._towards_driver and other not in pins[driver]:
                    self._towards_driver[other] = node, joint
                    self._order.append(other)
        reached = set(self._order)
        if apart := [pin for pin, contacts in pins.items() if reached.isdisjoint(contacts)]:
            raise ValueError(f"no wire leads from {driver} to {apart[0]}")

    def cuts(self) -> list[Cut]:
        """Every place that has some of the load beyond it."""
        loads = dict.fromkeys(self._order, 0)
        for contacts in self._pins.values():
            loads[contacts[0]] += _PIN_AS_WIRE
        for node, (near, piece) in reversed(self._towards_driver.items()):
            loads[near] += loads[node] + (piece.length if piece else 0)
        whole = sum(load for node, load in loads.items() if node not in self._towards_driver)
        return [
            Cut(piece, near, node, loads[node] / whole)
            for node, (near, piece) in self._towards_driver.items()
            if piece and loads[node]
        ]

    def parted(self, cut: Cut) -> tuple[list[Piece], list[Piece], list[str]]:
        """The wires on the driver's side, those beyond the cut, and the pins beyond it."""
        beyond = {cut.far}
        for node, (near, _) in self._towards_driver.items():
            if near in beyond:
                beyond.add(node)
        left = [piece for piece in self._pieces if piece != cut.piece]
        return (
            [piece for piece in left if piece.start not in beyond],
            [piece for piece in left if piece.start in beyond],
            [pin for pin, contacts in self._pins.items() if contacts[0] in beyond],
        )


def without_overlaps(pieces: Sequence[Piece], longest: int = sys.maxsize) -> list[Piece]:
    """The same metal, in pieces that meet only at their ends. The router loses pins otherwise."""
    nodes = {node for piece in pieces for node in (piece.start, piece.end)}
    parts: dict[tuple[object, ...], Piece] = {}
    for piece in pieces:
        for part in _divided(piece, nodes, longest):
            parts.setdefault((part.start, part.end, part.patch), part)
    return list(parts.values())


def _divided(piece: Piece, nodes: set[Node], longest: int) -> Iterator[Piece]:
    if not piece.length:
        yield piece
        return
    low, high = sorted((piece.start, piece.end))
    ends = {
        node
        for node in nodes
        if node.layer == low.layer and low.x <= node.x <= high.x and low.y <= node.y <= high.y
    }
    ends |= {low._replace(x=x) for x in range(low.x, high.x - longest, longest)}
    ends |= {low._replace(y=y) for y in range(low.y, high.y - longest, longest)}
    extensions = dict(zip((piece.start, piece.end), piece.extensions, strict=True))
    for start, end in pairwise(sorted(ends)):
        yield Piece(start, end, extensions=(extensions.get(start), extensions.get(end)))
