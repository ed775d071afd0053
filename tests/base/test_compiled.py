import os

import numpy as np
import pytest

from eps_core.base import compiled


@compiled.inlined
def _item(array, index):
    return array[index]


def _past_the_end(array):
    return _item(array, len(array))


def test_each_variant_and_each_edit_of_a_source_has_a_cache_of_its_own(tmp_path):
    def cache_name(variant):
        return compiled.entry_for(_past_the_end, variant, [source]).__qualname__

    (source := tmp_path / "callee.py").write_text("one")
    before = cache_name("a")
    assert before == cache_name("a") != cache_name("b")
    source.write_text("two")
    assert cache_name("a") != before


@pytest.mark.skipif(os.environ.get("NUMBA_BOUNDSCHECK") != "1", reason="bounds checks are off")
def test_bounds_checks_reach_into_kernels():
    with pytest.raises(IndexError):
        compiled.entry(_past_the_end)(np.zeros(3))
