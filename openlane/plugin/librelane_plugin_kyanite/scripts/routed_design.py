"""Adds cells to a routed design, and reads and writes its wires. This runs in OpenROAD's Python."""

from bisect import bisect
from collections.abc import Sequence
from typing import Any

import odb  # type: ignore[import-not-found]
from cures import Box, Sites
from wiring import LAYERS, Node, Piece, without_overlaps

_CELL = "sky130_fd_sc_hd__"
_GRID = 5
_HALF_A_ROW = 1360
_ACROSS_THE_DIE = 10_000_000


class RoutedDesign:
    """No cell that is there moves, so every wire that is there stays good."""

    def __init__(self, block: Any) -> None:
        self._block, self._database = block, block.getDataBase()
        cells = [each for each in block.getInsts() if not each.isBlock()]
        self._orientations = {row.getOrigin()[1]: row.getOrient() for row in block.getRows()}
        self._sites = Sites(map(_box, block.getRows()), map(_box, cells))
        self._examples = {(each.getMaster().getName(), each.getOrient()): each for each in cells}
        self._number = len(cells)
        grid, die = block.getGCellGrid(), block.getDieArea()
        self._tile_lines = [*grid.getGridX(), die.xMax()], [*grid.getGridY(), die.yMax()]

    def has_room(self, cell: str, at: Node, reach: int) -> bool:
        return self._corner(cell, at, reach) is not None

    def add_cell(self, cell: str, at: Node) -> Any:
        """A new instance in the nearest free place."""
        if (corner := self._corner(cell, at, _ACROSS_THE_DIE)) is None:
            raise ValueError(f"the rows have no room for a {cell}")
        self._number += 1
        master = self._database.findMaster(_CELL + cell)
        instance = odb.dbInst_create(self._block, master, f"mend_{self._number}")
        instance.setOrient(self._orientations[corner[1]])
        instance.setLocation(*corner)
        instance.setPlacementStatus("PLACED")
        self._sites.take(_box(instance))
        if example := self._examples.get((master.getName(), instance.getOrient())):
            _copy_pin_access(example, instance)
        return instance

    def add_buffer(self, cell: str, at: Node, source: Any) -> tuple[Any, Any]:
        """A buffer that reads the net `source`, and the new net that it drives."""
        buffer = self.add_cell(cell, at)
        output = odb.dbNet_create(self._block, f"{buffer.getName()}_net")
        output.setSigType(source.getSigType())
        buffer.findITerm("X").connect(output)
        buffer.findITerm("A").connect(source)
        return buffer, output

    def set_wires(self, net: Any, pieces: Sequence[Piece]) -> None:
        technology = self._database.getTech()
        encoder = odb.dbWireEncoder()
        encoder.begin(net.getWire() or odb.dbWire_create(net))
        for piece in without_overlaps(pieces):
            encoder.newPath(technology.findLayer(LAYERS[piece.start.layer]), "ROUTED")
            ends = (piece.start, piece.end) if piece.length else (piece.start,)
            for end, extension in zip(ends, piece.extensions, strict=False):
                encoder.addPoint(end.x, end.y, *(() if extension is None else (extension, 0)))
            if piece.via:
                encoder.addTechVia(technology.findVia(piece.via))
            if piece.patch:
                encoder.addRect(*piece.patch)
        encoder.end()
        self._set_guides(net, pieces)

    def _set_guides(self, net: Any, pieces: Sequence[Piece]) -> None:
        """The router changes no net that lacks guides, and refuses those that miss a pin."""
        for guide in list(net.getGuides()):
            odb.dbGuide_destroy(guide)
        pins = [_box(pin) for pin in net.getITerms() if not pin.getInst().isBlock()]
        areas = {(layer, self._tiles(box)) for box in pins for layer in ("met1", "met2")}
        for start, end in (sorted(piece[:2]) for piece in pieces):
            tiles = self._tiles((start.x, start.y, end.x, end.y))
            areas |= {(LAYERS[start.layer], tiles), (LAYERS[end.layer], tiles)}
        for name, tiles in sorted(areas):
            layer = self._database.getTech().findLayer(name)
            odb.dbGuide_create(net, layer, layer, odb.Rect(*tiles), False)

    def _tiles(self, box: Box) -> Box:
        """The whole tiles of global routing that a box touches."""
        (left, right), (bottom, top) = (
            (lines[bisect(lines[:-1], low) - 1], lines[bisect(lines[:-1], high)])
            for lines, low, high in zip(self._tile_lines, box[:2], box[2:], strict=True)
        )
        return left, bottom, right, top

    def _corner(self, cell: str, at: Node, reach: int) -> tuple[int, int] | None:
        width = self._database.findMaster(_CELL + cell).getWidth()
        return self._sites.nearest(at.x, at.y - _HALF_A_ROW, width, reach)


def wires_of(net: Any) -> list[Piece]:
    """As the router writes them: each piece is a path of its own."""
    wire, decoder = net.getWire(), odb.dbWireDecoder()
    decoder.begin(wire)
    pieces: list[Piece] = []
    while (operation := decoder.next()) != decoder.END_DECODE:
        if operation == decoder.PATH:
            start = None
        elif operation in (decoder.POINT, decoder.POINT_EXT):
            node = Node(LAYERS.index(decoder.getLayer().getName()), *decoder.getPoint())
            extension = decoder.getPoint_ext()[2] if operation == decoder.POINT_EXT else None
            if start is None:
                start, start_extension, index = node, extension, decoder.getJunctionId()
            else:
                pieces.append(Piece(start, node, extensions=(start_extension, extension)))
        elif operation == decoder.TECH_VIA:
            above = node._replace(layer=node.layer + 1)
            pieces.append(Piece(node, above, decoder.getTechVia().getName()))
        elif operation == decoder.RECT:  # Python cannot call the decoder's own `getRect`.
            edges = tuple(wire.getData(index + offset) for offset in (1, 2, 3, 4))
            pieces.append(Piece(node, node, patch=edges))
        else:
            raise ValueError(f"{net.getName()} has wires that the router did not write")
    return pieces


def contacts_of(pin: Any, pieces: Sequence[Piece]) -> list[Node]:
    """Where these wires touch a pin."""
    shapes = _shapes(pin)
    return sorted(
        node
        for node in {end for piece in pieces for end in (piece.start, piece.end)}
        if any(
            layer == node.layer and left <= node.x <= right and bottom <= node.y <= top
            for layer, (left, bottom, right, top) in shapes
        )
    )


def access_to(pin: Any) -> Node:
    """The router's own point if it has one, for it fails if ours lies in another of its tiles.

    Otherwise the middle of the pin's shape that has most room for a via.
    """
    for point in pin.getPrefAccessPoints():
        (left, bottom), (x, y) = pin.getInst().getLocation(), point.getPoint()
        return Node(LAYERS.index(point.getLayer().getName()), left + x, bottom + y)
    layer, (left, bottom, right, top) = max(
        _shapes(pin), key=lambda shape: min(shape[1][2] - shape[1][0], shape[1][3] - shape[1][1])
    )
    return Node(layer, (left + right) // 2 // _GRID * _GRID, (bottom + top) // 2 // _GRID * _GRID)


def _shapes(pin: Any) -> list[tuple[int, Box]]:
    return [
        (LAYERS.index(layer.getName()), _edges(rectangle))
        for layer, rectangle in pin.getGeometries()
        if layer.getName() in LAYERS
    ]


def _copy_pin_access(example: Any, instance: Any) -> None:
    """For want of one cell's points of access, the router would find those of every cell again."""
    instance.setPinAccessIdx(example.getPinAccessIdx())
    for theirs, ours in zip(example.getITerms(), instance.getITerms(), strict=True):
        for point in theirs.getPrefAccessPoints():
            ours.setAccessPoint(point.getMPin(), point)


def _box(thing: Any) -> Box:
    return _edges(thing.getBBox())


def _edges(box: Any) -> Box:
    return box.xMin(), box.yMin(), box.xMax(), box.yMax()
