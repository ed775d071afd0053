import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from eps_core.base.intervals import t95, wilson
from eps_core.base.jobs import Progress, finish, in_order, part
from eps_core.base.numbers import parse_count, parse_number, parse_yield, show_number
from eps_core.base.parameter import Range
from eps_core.base.problems import InputError
from eps_core.equivalence.models.table import every_parameter, find_parameter


@pytest.mark.parametrize("text", ["0.9", "0,9", " 90% ", "9e-1", ".9"])
def test_numbers_as_people_type_them(text):
    assert parse_number(text) == 0.9


@pytest.mark.parametrize("text", ["1000", "1,000", "1 000", "1e3"])
def test_counts_as_people_type_them(text):
    assert parse_count(text) == 1000


@pytest.mark.parametrize("text", ["3 of 12", "3/12", " 3 / 12 ", "3 Out of 12", "3of12"])
def test_yields_as_people_type_them(text):
    assert parse_yield(text) == (3, 12)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "not a yield") for text in ("", "25%", "0.25", "1.5/12", "-1/4", "100% of 12")),
        ("12 of 3", "more than everyone"),
        ("0 of 0", "not of 0"),
    ],
)
def test_what_is_not_a_yield_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_yield(text)


@given(st.sampled_from(every_parameter()), st.text() | st.text("0123456789.,e-% to") | st.floats())
def test_any_value_is_legal_or_our_error(parameter, typed):
    try:
        value = parameter.parse(typed)
    except InputError:
        return
    assert parameter.parse(value) == value


def test_ranges_and_typos():
    assert find_parameter("K2").parse("0,1 to 0,9") == Range(0.1, 0.9)
    assert show_number(1e-5) == "0.00001"
    with pytest.raises(InputError, match='Did you mean "gamma"'):
        find_parameter("gama")


@pytest.mark.parametrize("freedom", [1, 29, 30, 100, 10**6])
def test_students_t(freedom):
    assert t95(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-7)


@pytest.mark.parametrize(("successes", "total"), [(0, 10), (6, 8), (17, 17)])
def test_wilsons_interval(successes, total):
    expected = stats.binomtest(successes, total).proportion_ci(method="wilson")
    assert wilson(successes, total) == pytest.approx(tuple(expected))


def test_a_part_reports_its_stretch_of_the_whole():
    def job():
        yield Progress(0.5)
        return "done"

    seen = []
    assert finish(part(job(), 0.2, 0.4), seen.append) == "done"
    assert [progress.fraction for progress in seen] == pytest.approx([0.3])


def test_threads_keep_the_order_and_pass_errors_on():
    results = [value for value in in_order(math.sqrt, range(50), 3) if value is not None]
    assert results == [math.sqrt(number) for number in range(50)]
    with pytest.raises(ValueError, match=r"domain|nonnegative"):
        list(in_order(math.sqrt, [1, -1, 4], 2))
