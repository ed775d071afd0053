"""Text from files, however the editor or spreadsheet that saved them encoded it."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from eps_core.base.problems import InputError

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = "This is not a plain text file. Save it as plain text (UTF-8) and try again."


def decode(data: bytes) -> str:
    """Text without a byte-order mark. Line ends are left as they are."""
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff")
    raise InputError(_NOT_TEXT)


def encoding_of(start: bytes) -> str:
    """The encoding of a file too large to decode at once, judged from its first bytes."""
    for encoding in _likely_encodings(start):
        with suppress(UnicodeError):
            if "\0" not in codecs.getincrementaldecoder(encoding)().decode(start):
                return "utf-8-sig" if encoding == "utf-8" else encoding
    raise InputError(_NOT_TEXT)


def read_bytes(path: str | Path, limit: int) -> bytes:
    """A file's contents, or an InputError if it cannot be read or is over `limit` bytes."""
    with reading(str(path)), Path(path).open("rb") as file:
        if len(data := file.read(limit + 1)) <= limit:
            return data
        most = f"{limit / 1e6:g} MB"
        raise InputError(f"The file is larger than the limit of {most}. Is it the right file?")


@contextmanager
def reading(source: str) -> Iterator[None]:
    """Whatever goes wrong with a file in the block becomes an InputError that names it."""
    if "\0" in source:
        raise InputError("The file cannot be read: embedded null byte.", source)
    try:
        yield
    except InputError as error:
        raise InputError(error.problems, source) from None
    except FileNotFoundError:
        raise InputError("There is no such file. Check its name and folder.", source) from None
    except (OSError, UnicodeError) as error:
        if os.path.isdir(source):  # noqa: PTH112 (Path.is_dir can raise)
            raise InputError("This is a folder. Choose a file in it.", source) from None
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"The file cannot be read: {reason}.", source) from None


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    # In unmarked UTF-16, every other byte of Latin text is zero.
    start = data[:4096]
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) // 4 and min(even, odd) <= max(even, odd) // 10:
        return ("utf-16-le" if odd > even else "utf-16-be",)
    return ("utf-8", "cp1252", "mac-roman")
