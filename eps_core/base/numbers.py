"""Numbers as people type them: one rule for files, flags, fields and the Python interface."""

import math
import re

from eps_core.base import limits
from eps_core.base.problems import InputError

_NUMBER = re.compile(r"[+-]?((\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|inf|nan)", re.ASCII | re.IGNORECASE)
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([., '])\d{3}(\1\d{3})*", re.ASCII)


def parse_number(value: object) -> float:
    """A finite number, from a number or from text such as "0,9", "90%" or "1e-3"."""
    if isinstance(value, str):
        text = _plain(value)
        if THOUSANDS.fullmatch(text) and text.count(",") == 1:
            whole, decimal = text.replace(",", ""), text.replace(",", ".")
            raise InputError(f"The comma in {text} is ambiguous. Write {whole} or {decimal}.")
        return parse_decimal(text)
    if isinstance(value, bool) or not hasattr(value, "__float__"):
        raise InputError("This must be a number, such as 0.5.")
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    if not math.isfinite(number):
        raise InputError(f"{number} is not a finite number. Write one such as 0.5.")
    return number


def parse_decimal(text: str) -> float:
    """For cells of data, where a comma is known to be a decimal mark."""
    text = text.strip().replace("−", "-")
    digits = text.removesuffix("%").strip()
    if not _NUMBER.fullmatch(digits):
        raise InputError(f'"{text[:40]}" is not a number. Write one such as 0.5.')
    return parse_number(float(digits.replace(",", ".")) / (100 if text.endswith("%") else 1))


def parse_count(value: object) -> int:
    """A whole number. In text, "1,000", "1.000" and "1 000" are a thousand."""
    text = _plain(value) if isinstance(value, str) else ""
    if len(text) < 40 and (THOUSANDS.fullmatch(text) or (text.isascii() and text.isdigit())):
        value = int(re.sub(r"[., ']", "", text))
    number = value if type(value) is int else parse_number(value)
    if number != int(number):
        raise InputError(f"{show_number(number)} is not a whole number. Round it.")
    if abs(number) > 10**30:
        raise InputError("This number is far above every limit. Use a smaller one.")
    return int(number)


def parse_share(text: str) -> float:
    """Each of 90, 90% and 0.9 is nine tenths."""
    typed = parse_number(text)
    share = typed / 100 if typed > 1 and "%" not in text else typed
    if not 0 <= share <= 1:
        raise InputError("This must be from 0% to 100%.")
    return round(share, 12)


def parse_yield(text: str) -> tuple[int, int]:
    """How many formed classes, and of how many people, from "3 of 12" or "3/12"."""
    plain = _plain(str(text))
    try:
        formed, people = map(parse_count, re.split(r"/|(?:out )?of", plain.lower()))
    except ValueError:
        formed = people = -1
    if min(formed, people) < 0 or "%" in plain:
        raise InputError(
            f'"{plain[:40]}" is not a yield. Write how many formed classes, and of how many '
            'people, such as "3 of 12".'
        )
    if not 1 <= people <= limits.PARTICIPANTS:
        raise InputError(f"A yield is of 1 to {limits.PARTICIPANTS:,} people, not of {people:,}.")
    if formed > people:
        raise InputError(
            f"{formed:,} of {people:,} is more than everyone. Put those who formed classes first."
        )
    return formed, people


def show_number(number: float) -> str:
    """Short text for a setting: 1, 0.45, 0.00001."""
    text = f"{number:.12g}"
    return f"{number:.12f}".rstrip("0") if "e-" in text and abs(number) >= 1e-8 else text


def _plain(text: str) -> str:
    """With ordinary spaces and minus signs, and without the underscores of TOML's 10_000."""
    return re.sub(r"(?<=\d)_(?=\d)", "", " ".join(text.split())).replace("−", "-")
