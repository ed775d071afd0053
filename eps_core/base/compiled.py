"""Decorators for numba kernels, with a cache that stays true when kernels span several files."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they need no reference counts. That speeds up calls and compiling.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _CompactLower(Lower):  # type: ignore[misc]
    """Most loops here run over three or so items. Unrolled and vectorised, as LLVM would have
    them, they take twice as long to compile and to run; `optsize` leaves them alone."""

    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.function.attributes.add("optsize")


@register_pass(mutates_CFG=True, analysis_only=False)
class _CompactLowering(NativeLowering):  # type: ignore[misc]
    _name = "compact_lowering"
    lowering_class = _CompactLower


class _CompactCompiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_CompactLowering if step is NativeLowering else step, text)
            for step, text in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


@functools.cache
def _digest(folder: Path) -> str:
    shared = [Path(__file__).with_name(name) for name in ("compiled.py", "lanes.py", "streams.py")]
    sources = b"".join(path.read_bytes() for path in [*shared, *sorted(folder.glob("*.py"))])
    return hashlib.sha256(sources).hexdigest()[:10]


def _compile(function: F, cache: bool = False, **options: object) -> F:
    options = {**_OPTIONS, **options}
    if cache:
        # numba notices edits to a kernel's own file only. Its cache files are named after the
        # function, so a digest of the whole folder in that name covers the callees too.
        function.__qualname__ += "_" + _digest(Path(function.__code__.co_filename).parent)
        try:
            return cast(F, numba.njit(cache=True, **options)(function))
        except RuntimeError:  # no writable cache folder: compile on every start instead
            pass
    return cast(F, numba.njit(**options)(function))


def entry(function: F) -> F:
    """A kernel that Python calls. Its callees and constants must live in the same folder."""
    return _compile(function, cache=True, pipeline_class=_CompactCompiler)


def kernel(function: F) -> F:
    """A kernel that only other kernels call."""
    return _compile(function, no_cpython_wrapper=True, pipeline_class=_CompactCompiler)


def inlined(function: F) -> F:
    """A small kernel on a hot path, merged into its callers."""
    return _compile(
        function, no_cpython_wrapper=True, forceinline=True, pipeline_class=_CompactCompiler
    )


def unrolled(function: F) -> F:
    """A kernel whose loops are long or of fixed length, and so gain from being unrolled."""
    return _compile(function, no_cpython_wrapper=True)


def source_inlined(function: F) -> F:
    """A kernel that is compiled only as part of its caller.

    Every other kind is compiled together with all that it calls, so a deep chain of calls compiles
    its lowest kernels many times over. Pasting the links of the chain avoids that.
    """
    return _compile(function, inline="always")


def needs_compiling(function: Callable[..., Any]) -> bool:
    """Whether the first call of an `entry` will take seconds, so that users can be told."""
    dispatcher: Any = function
    if dispatcher.signatures:
        return False
    folder = dispatcher.stats.cache_path
    return not (folder and any(Path(folder).glob(f"*{function.__qualname__}*.nbc")))
