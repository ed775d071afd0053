"""A picture as a list of plain marks, which Qt and matplotlib both draw.

Lengths are in pixels of ordinary 12-pixel text, with y downwards.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from eps_core.base.arrays import Array
from eps_core.figures.style import Style

TEXT = 12.0
Dashes = tuple[float, ...]
DASHED, DOTTED = (7.0, 4.0), (2.0, 3.0)


class Curve(NamedTuple):
    points: tuple[float, ...]  # x and y of a quadratic curve's start, control point and end
    width: float
    colour: str
    alpha: float = 1.0
    dashes: Dashes = ()


class Triangle(NamedTuple):
    points: tuple[float, ...]
    colour: str
    alpha: float = 1.0


class Box(NamedTuple):
    """With corners of half its size, it is a circle."""

    x: float
    y: float
    width: float
    height: float
    fill: str = ""
    edge: str = ""
    edge_width: float = 1.0
    corner: float = 0.0

    def touches(self, other: "Box") -> bool:
        across = -self.width < self.x - other.x < other.width
        return across and -self.height < self.y - other.y < other.height


class Text(NamedTuple):
    x: float
    y: float  # of its middle
    text: str
    colour: str
    size: float = TEXT
    bold: bool = False
    align: Literal["left", "center", "right"] = "center"


class Cells(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    rgba: Array  # (rows, columns, 4) bytes


Mark = Curve | Triangle | Box | Text | Cells


class Area(NamedTuple):
    """Where the layout's unit square lies."""

    x: float
    y: float
    width: float
    height: float

    def to_unit(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.x) / self.width, (y - self.y) / self.height

    def zoomed(self, zoom: float, centre: tuple[float, float]) -> "Area":
        return Area(
            self.x + self.width * (0.5 - zoom * centre[0]),
            self.y + self.height * (0.5 - zoom * centre[1]),
            self.width * zoom,
            self.height * zoom,
        )


@dataclass(frozen=True, eq=False)
class Scene:
    marks: list[Mark]  # back to front
    area: Area
    clips: dict[str, tuple[float, float]] = field(default_factory=dict)
    radius: float = 0.0
    link_at: Callable[[float, float], tuple[int, int] | None] = lambda x, y: None

    def clip_at(self, x: float, y: float) -> str | None:
        for name, (cx, cy) in self.clips.items():
            if (x - cx) ** 2 + (y - cy) ** 2 <= (self.radius + 2) ** 2:
                return name
        return None


class Inks(NamedTuple):
    sample: str
    comparison: str
    on_colour: str  # text on any of these
    grown: str
    weakened: str
    link: str
    clip: str
    paths: tuple[str, ...]


_LIGHT = Inks("#d1322b", "#1668c4", "#ffffff", "#12875a", "#c25400", "#3d4653", "#f1f3f6",
              ("#d98a00", "#9350c9", "#0f9aa8", "#c9508f"))  # fmt: skip
_DARK = Inks("#ff7d73", "#6cb4f7", "#10151b", "#46d39a", "#ffa45c", "#c2cad6", "#343a43",
             ("#f5bc42", "#c39bf2", "#4fd0dc", "#f291c2"))  # fmt: skip
_GREY = Inks("#000000", "#666666", "#ffffff", "#000000", "#000000", "#777777", "#ffffff",
             ("#000000", "#555555", "#999999"))  # fmt: skip


def inks_of(style: Style) -> Inks:
    return _GREY if style.greyscale else _DARK if style.dark else _LIGHT


def text_width(text: str, size: float = TEXT, bold: bool = False) -> float:
    """A generous estimate, so that a scene needs no font."""
    narrow = sum(letter in " .,:;'()fijlrtI" for letter in text)
    wide = sum(letter in "%mwMW→✓✗<>+−=" or letter > "\u2e7f" for letter in text)
    return size * (0.63 * len(text) - 0.28 * narrow + 0.28 * wide) * (1.12 if bold else 1)


def wrapped(
    text: str, width: float, most: int, size: float = TEXT, bold: bool = False
) -> list[str]:
    """At most so many lines. What does not fit ends in …"""
    lines = [""]
    for word in text.split():
        longer = f"{lines[-1]} {word}".lstrip()
        if lines[-1] and len(lines) < most and text_width(longer, size, bold) > width:
            lines.append(word)
        else:
            lines[-1] = longer
    for index, line in enumerate(lines):
        if (needed := text_width(line, size, bold)) > width:
            lines[index] = line[: max(0, int(len(line) * width / needed) - 1)] + "…"
    return lines


def tag(x: float, y: float, text: str, colour: str, fill: str) -> tuple[Box, Text]:
    """A short label on its own background, centred on a point."""
    width = tag_width(text)
    box = Box(x - width / 2, y - 8.5, width, 17, fill, corner=6)
    return box, Text(x, y, text, colour, 11, bold=True)


def tag_width(text: str) -> float:
    return text_width(text, 11, bold=True) + 9
