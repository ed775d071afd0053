import gc
import io
import warnings
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import RendererAgg
from PIL import Image

from eps_core.base.problems import InputError
from eps_core.figures import marks
from eps_core.figures.chart import Chart, file_safe
from eps_core.figures.painter import Painter
from eps_core.figures.render import chart_bytes, figure_of, save_chart
from eps_core.figures.style import Style

AWKWARD = r"$\frac{ costs $5 <b>"


def bar_chart(heights, frames=None, key="frame"):
    def draw(figure, style):
        if frames is not None:
            frames.append(key)
        axes = figure.subplots()
        axes.set(xlim=(-0.5, 2.5), ylim=(0, 1))
        axes.set_xticks(range(3), ["AB", "BA", AWKWARD])
        marks.legend(figure, [marks.patch_key("_" + AWKWARD, **style.bar(0))], style)

    def layer(figure, style):
        y = np.array(heights)
        marks.bars(figure.axes[0], range(3), y, 0.6, **style.bar(0))
        marks.intervals(figure.axes[0], range(3), y - 0.05, y + 0.05, 0.2, style)

    return Chart("Bars/1", AWKWARD, pd.DataFrame({"y": heights}), draw, layer, key)


def test_a_kept_frame_gives_the_same_pixels_as_a_new_one():
    frames, painter = [], Painter()
    first = painter.paint(bar_chart([0.9, 0.8, 0.7], frames), Style(), 500, 300)
    second = painter.paint(bar_chart([0.2, np.nan, 0.4], frames), Style(), 500, 300)
    assert frames == ["frame"]
    assert second.rgba != first.rgba
    assert second.rgba == Painter().paint(bar_chart([0.2, np.nan, 0.4]), Style(), 500, 300).rgba


def test_the_frame_is_redrawn_for_a_new_key_size_or_style():
    frames, painter = [], Painter()
    painter.paint(bar_chart([1, 1, 1], frames), Style(), 500, 300)
    painter.paint(bar_chart([1, 1, 1], frames, "other"), Style(), 500, 300)
    picture = painter.paint(bar_chart([1, 1, 1], frames, "other"), Style(), 1001, 603, 2.0)
    painter.paint(bar_chart([1, 1, 1], frames, "other"), Style(dark=True), 1001, 603, 2.0)
    assert len(frames) == 4
    assert (picture.width, picture.height, len(picture.rgba)) == (1001, 603, 1001 * 603 * 4)


def test_pixels_map_back_to_data():
    picture = Painter().paint(bar_chart([np.nan, 0.5, np.nan]), Style(), 500, 300)
    pixels = np.frombuffer(picture.rgba, np.uint8).reshape(300, 500, 4)
    rows, columns = np.nonzero((pixels[..., :3] == (0x00, 0x72, 0xB2)).all(axis=2))
    point = picture.locate(np.median(columns), rows.min())
    assert point == pytest.approx((0, 1.0, 0.5), abs=0.05)
    assert picture.locate(0, 0) is None


def test_users_text_stays_text_in_svg():
    root = ElementTree.fromstring(chart_bytes(bar_chart([1, 1, 1]), "svg"))
    texts = [element.text for element in root.iter("{http://www.w3.org/2000/svg}text")]
    assert texts.count(AWKWARD) == 2
    assert "_" + AWKWARD in texts


def test_log_ticks_are_plain_numbers():
    chart = Chart("log", "", None, lambda figure, _: figure.subplots().semilogx([0.01, 1], [0, 1]))
    assert "0.1" in [label.get_text() for label in figure_of(chart).axes[0].get_xticklabels()]


def test_files_have_the_size_asked_for(tmp_path):
    save_chart(bar_chart([1, 1, 1]), tmp_path / "a.PNG", Style(width_mm=127, height_mm=50.8))
    image = Image.open(io.BytesIO((tmp_path / "a.PNG").read_bytes()))
    assert image.size == (1500, 600)
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    with pytest.raises(InputError, match="svg"):
        save_chart(bar_chart([1, 1, 1]), tmp_path / "a.bmp")
    assert [path.name for path in tmp_path.iterdir()] == ["a.PNG"]


def test_threads_do_not_mix_their_styles():
    def pdf(style):
        return chart_bytes(bar_chart([0.1, 0.2, 0.3]), "pdf", style)

    styles = [Style(), Style(greyscale=True, font_size=14)]
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(pdf, styles))
    assert together == [pdf(style) for style in styles]
    assert b"/FontFile2" in together[0]


def test_harmless_warnings_are_hidden_and_no_others():
    def draw(figure, style):
        figure.subplots().set_xlabel("猫")
        warnings.warn("a real fault", stacklevel=1)

    chart = Chart("rare", "猫", None, draw)
    by_hand = Chart("by hand", "", None, lambda figure, _: figure.add_axes((0, 0, 1, 1)))
    with warnings.catch_warnings(record=True, action="always") as seen:
        for file_format in ("png", "svg", "pdf"):
            chart_bytes(chart, file_format)
        Painter().paint(chart, Style(), 12, 12)
        figure_of(by_hand)
        warnings.warn("Glyph 1 missing from a notebook's own figure", stacklevel=1)
    assert [str(warning.message)[:7] for warning in seen] == ["a real "] * 4 + ["Glyph 1"]


def test_a_saved_figure_frees_its_pixels_without_the_collector():
    """A legend would hold them until the next collection."""

    def canvases():
        return sum(type(thing) is RendererAgg for thing in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = canvases()
        chart_bytes(Chart("line", "A line", None, lambda f, _: f.subplots().plot([0, 1])), "png")
        assert canvases() == before
    finally:
        gc.enable()


@given(st.text())
def test_any_text_makes_a_safe_file_name(text):
    name = file_safe(text)
    assert 0 < len(name.encode()) <= 122
    assert not set(name) & set('/\\:*?"<>|. \0')
