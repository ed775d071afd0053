"""Writes that happen whole or not at all: one file, or a folder of results."""

import errno
import json
import os
import secrets
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from eps_core.base.problems import InputError

# Lists what EPS Lab wrote into a folder, so that it never removes anything else.
MANIFEST = ".eps-lab-files"
EDITED = "edited-earlier"
_NEW, _OLD = ".eps-lab-new-", ".eps-lab-old-"

_NO_ROOM = "The disk is full. Free some space, or choose another place."
_NOT_ALLOWED = (
    "The place is read-only, or the file is open in another program. "
    "Close it there, or choose another place."
)
_NOT_A_FOLDER = "A file is in the way of this folder. Choose another name."
_ADVICE = {
    errno.ENOSPC: _NO_ROOM,
    errno.EDQUOT: _NO_ROOM,
    errno.EFBIG: "The file is too large for this disk. Choose another place.",
    errno.EACCES: _NOT_ALLOWED,
    errno.EPERM: _NOT_ALLOWED,
    errno.EROFS: _NOT_ALLOWED,
    errno.ENOENT: "The folder does not exist. Create it, or choose another.",
    errno.ENOTDIR: _NOT_A_FOLDER,
    errno.EEXIST: _NOT_A_FOLDER,
    errno.EISDIR: "A folder has this name. Choose another name.",
    errno.ENAMETOOLONG: "The name is too long. Choose a shorter one.",
}


class WriteError(InputError):
    """Nothing could be saved, and whatever was there before is still whole."""


def write_bytes(path: str | Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def write_text(path: str | Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8", "replace"))


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` only if the block ends normally."""
    with _explained(path):
        target = Path(os.path.realpath(path))  # so that a link still leads to the new contents
        if target.exists() and not target.is_file():
            raise OSError(errno.EISDIR if target.is_dir() else errno.EPERM, "")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "")
        draft = target.with_name(_NEW + secrets.token_hex(4))
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def results_folder(
    folder: str | Path,
    keep: Iterable[str | Path] = (),
    on_note: Callable[[str], object] = lambda note: None,
) -> Iterator[Path]:
    """An empty folder to fill. If the block ends normally, its files replace earlier results.

    Other people's files stay. So do those in `keep`, such as the input, unless written anew.
    Earlier results that someone has edited are moved to a subfolder, and `on_note` is told.
    """
    folder = Path(folder)
    with _draft_in(folder) as draft:
        try:
            yield draft
        except WriteError as error:  # name the user's folder, not the hidden one
            raise WriteError(error.problems, str(folder)) from None
        _swap_in(draft, folder, {Path(path).resolve() for path in keep}, on_note)


def check_writable(folder: str | Path) -> None:
    """Refuse a results folder before a long run, not after it."""
    with _draft_in(Path(folder)):
        pass


def unused_name(path: Path) -> Path:
    """The path itself, or else the first of NAME-2, NAME-3 … that is free."""
    names = (path.with_name(f"{path.name}-{n}") if n > 1 else path for n in count(1))
    return next(name for name in names if not name.exists())


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    """A hidden folder that is gone afterwards, along with parents made for it and left empty."""
    with _explained(folder):
        made = [path for path in (folder, *folder.parents) if not path.exists()]
        draft = folder / (_NEW + secrets.token_hex(4))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            _remove_leftovers(folder, _NEW)
            draft.mkdir()
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            _remove_if_empty(made)


@contextmanager
def _explained(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = _ADVICE.get(error.errno or 0) or f"{error.strerror or error}. Try another place."
        raise WriteError(f"Nothing was saved. {advice}", str(path)) from None


def _swap_in(draft: Path, folder: Path, keep: set[Path], on_note: Callable[[str], object]) -> None:
    files = sorted(path for path in draft.rglob("*") if path.is_file())
    new = {path.relative_to(draft).as_posix(): _checksum(path) for path in files}
    old = _earlier_results(folder)
    for name in new:
        if name not in old and os.path.lexists(folder / name):
            raise WriteError(
                f'Nothing was saved. The folder has a "{name}" that EPS Lab did not write. '
                "Move that file, or choose another folder.",
                str(folder),
            )
    kept = {name for name in old if name not in new and (folder / name).resolve() in keep}
    write_text(draft / MANIFEST, json.dumps({name: old[name] for name in kept} | new, indent=0))

    # Everything old leaves before anything new arrives, so even a kill cannot mix the two.
    trash = folder / (_OLD + secrets.token_hex(4))
    going = [name for name in old if name not in kept]
    edited = [name for name in going if _checksum(folder / name) != old[name]]
    aside = unused_name(folder / EDITED)
    moves = [(folder / name, (aside if name in edited else trash) / name) for name in going]
    if (folder / MANIFEST).exists():
        moves.append((folder / MANIFEST, trash / MANIFEST))
    _move_all([*moves, *((draft / name, folder / name) for name in (MANIFEST, *new))])
    _remove_leftovers(folder, _OLD)
    _remove_if_empty({(folder / name).parent for name in going} - {folder})
    if edited:
        on_note(f"You had edited {', '.join(edited)}. Your version is now in {aside}.")


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    with ExitStack() as undo:
        undo.callback(_remove_if_empty, {target.parent for _, target in moves})
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()


def _earlier_results(folder: Path) -> dict[str, str]:
    """Name → checksum of the manifest's files that are still there, inside the folder."""
    try:
        listed = json.loads((folder / MANIFEST).read_bytes())
        root = folder.resolve()
        return {
            name: str(checksum)
            for name, checksum in listed.items()
            if (root / name).resolve() == root / name
            and (root / name).is_relative_to(root)
            and (root / name).is_file()
        }
    except (OSError, ValueError, AttributeError, RuntimeError):
        return {}


def _checksum(path: Path) -> str:
    value = size = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            value, size = zlib.crc32(block, value), size + len(block)
    return f"{size}:{value:08x}"


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):  # inner ones first
        with suppress(OSError):
            folder.rmdir()


def _remove_leftovers(folder: Path, prefix: str) -> None:
    """Hidden folders of an earlier write, which a kill may have left behind."""
    for path in folder.glob(prefix + "?" * 8):
        shutil.rmtree(path, ignore_errors=True)
