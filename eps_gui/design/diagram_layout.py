"""What the structure diagram shows, and where."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF

from eps_core.equivalence.design.phase import Phase
from eps_core.equivalence.design.relations import teaches, trained_before
from eps_core.equivalence.stimuli import Relation

_GAP = 3.0  # between a box and an arrow's end
_LANE = 5.0  # how far each of two opposite arrows keeps from the middle
_REACH = 6.0  # how near a click must be to an arrow
_MOST_OTHER_TESTS = 45  # more dashed arrows than this hide the structure


class Arrow(NamedTuple):
    relation: Relation
    trained: bool  # otherwise tested
    current: bool  # in the selected phase


def arrows_of(phases: Sequence[Phase], selected: int | None) -> list[Arrow]:
    """One arrow for each relation, in drawing order: the most important come last."""
    history = trained_before(phases)
    used = {trial.relation for phase in phases for trial in phase.trials}
    arrows = {relation: Arrow(relation, relation in history[-1], False) for relation in used}
    if len(used - history[-1]) > _MOST_OTHER_TESTS:
        arrows = {relation: arrow for relation, arrow in arrows.items() if arrow.trained}
    if selected is not None:
        phase = phases[selected]
        for relation in phase.relations:
            trained = teaches(phase) or relation in history[selected]
            arrows[relation] = Arrow(relation, trained, True)
    drawable = (arrow for arrow in arrows.values() if not arrow.relation.reflexive)
    return sorted(drawable, key=lambda arrow: (arrow.trained, arrow.current, arrow.relation))


class Layout:
    """Sets stand clockwise on an ellipse, so that arrows cross its inside and miss the boxes."""

    def __init__(self, sets: Mapping[str, str], arrows: Sequence[Arrow], area: QRectF) -> None:
        self.boxes, self._centre = _boxes(sets, area), area.center()
        relations = {arrow.relation for arrow in arrows}
        lane = _LANE if len(sets) <= 8 else _LANE * 0.7
        self.lines = {
            relation: self._line(relation, lane if relation.reversed in relations else 0)
            for relation in relations
        }

    def item_at(self, point: QPointF) -> str | Relation | None:
        """The set's letter, or the nearest arrow's relation."""
        for letter, box in self.boxes.items():
            if box.contains(point):
                return letter
        distances = [(_distance(point, line), name) for name, line in self.lines.items()]
        distance, nearest = min(distances, default=(math.inf, None))
        return nearest if distance <= _REACH else None

    def outer_corner(self, letter: str) -> QPointF:
        """The corner of a set's box that no arrow reaches."""
        box = self.boxes[letter].adjusted(2, 2, -2, -2)
        away = box.center() - self._centre
        x = box.left() if away.x() < -1 else box.right()
        return QPointF(x, box.bottom() if away.y() > 1 else box.top())

    def _line(self, relation: Relation, lane: float) -> QLineF:
        start, end = self.boxes[relation.sample_set], self.boxes[relation.comparison_set]
        line = QLineF(start.center(), end.center())
        normal = line.normalVector().unitVector()
        line.translate(normal.dx() * lane, normal.dy() * lane)
        return QLineF(_exit(start, line), _exit(end, QLineF(line.p2(), line.p1())))


def _boxes(sets: Mapping[str, str], area: QRectF) -> dict[str, QRectF]:
    count = len(sets)
    if not count:
        return {}
    if count <= 8 and any(sets.values()):
        width, height = (96.0 if count <= 6 else 76.0), 42.0
    else:
        width = height = 40.0 if count <= 8 else 30.0 if count <= 14 else 22.0
    # A flat top for even counts, and a point for odd ones, as in the field's papers.
    first = -math.pi / 2 - (0 if count % 2 else math.pi / count)
    angles = [first + 2 * math.pi * index / count for index in range(count)]
    if count > 6:
        angles = _evenly_spaced(angles, (area.width() - width) / max(1.0, area.height() - height))
    xs = _spread([math.cos(a) for a in angles], area.center().x(), area.width() - width)
    ys = _spread([math.sin(a) for a in angles], area.center().y(), area.height() - height)
    widths = {letter: width if label else height for letter, label in sets.items()}
    return {
        letter: QRectF(x - widths[letter] / 2, y - height / 2, widths[letter], height)
        for letter, x, y in zip(sets, xs, ys, strict=True)
    }


def _evenly_spaced(angles: list[float], aspect: float) -> list[float]:
    """Equal angles crowd an ellipse's narrow ends. This evens the distances out, nearly."""
    shift = 0.5 * (aspect - 1) / (aspect + 1)
    return [angle + shift * math.sin(2 * angle) for angle in angles]


def _spread(values: list[float], centre: float, span: float) -> list[float]:
    low, high = min(values), max(values)
    scale = span / (high - low) if high - low > 1e-6 else 0.0
    return [centre + (value - (low + high) / 2) * scale for value in values]


def _exit(box: QRectF, line: QLineF) -> QPointF:
    """Where a line that starts inside a box is clear of it."""
    box = box.adjusted(-_GAP, -_GAP, _GAP, _GAP)
    shares = [0.45]
    if line.dx():
        shares.append(((box.right() if line.dx() > 0 else box.left()) - line.x1()) / line.dx())
    if line.dy():
        shares.append(((box.bottom() if line.dy() > 0 else box.top()) - line.y1()) / line.dy())
    return line.pointAt(min(shares))


def _distance(point: QPointF, line: QLineF) -> float:
    offset = point - line.p1()
    along = (offset.x() * line.dx() + offset.y() * line.dy()) / (line.length() ** 2 or 1)
    return QLineF(point, line.pointAt(min(1.0, max(0.0, along)))).length()
