"""A whole frame as a scene: caption, picture and legend."""

from dataclasses import replace

from eps_core.equivalence.replay.frame import Frame, Viewing
from eps_core.figures.network.graph_scene import graph_scene
from eps_core.figures.network.heat_scene import heat_scene
from eps_core.figures.network.legend import legend
from eps_core.figures.network.scene import Area, Box, Mark, Scene, Text, wrapped
from eps_core.figures.style import Style

_LINE = 17.0
_CAPTION = 4 * _LINE + 10


def compose(
    frame: Frame, view: Viewing, style: Style, width: float, height: float, caption: bool = False
) -> Scene:
    """The caption tells the trial in words, where there is no panel to do so."""
    top = _CAPTION if caption else 0.0
    key, bottom = legend(frame, view, style, width, height)
    room = Area(0, top, max(width, 80.0), max(bottom - top, 50.0))
    scene = (graph_scene if view.picture == "network" else heat_scene)(frame, view, style, room)
    marks = scene.marks + key  # a zoomed picture passes under the words
    if caption:
        marks += [Box(0, 0, width, top, style.paper), *_caption(frame, style, width - 12)]
    return replace(scene, marks=marks)


def _caption(frame: Frame, style: Style, width: float) -> list[Mark]:
    numbers = [";  ".join(map(str, frame.changes[:2]))] if frame.changes else []
    if frame.explanation:
        numbers = [*frame.explanation.notes[:1]] if frame.explanation.flow is not None else []
    story = wrapped(f"{frame.situation} {frame.outcome}", width, 3 - len(numbers))
    lines = [(text, style.ink) for text in story] + [(text, style.muted) for text in numbers]
    heading = wrapped(frame.heading, width, 1, 13, bold=True)[0]
    marks: list[Mark] = [Text(6, 10, heading, style.ink, 13, bold=True, align="left")]
    for row, (text, colour) in enumerate(lines, 1):
        marks.append(Text(6, 12 + row * _LINE, text, colour, align="left"))
    return marks
