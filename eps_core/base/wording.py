"""Numbers and lists as they stand in a sentence."""

from eps_core.base.numbers import show_number


def percent(share: float, digits: int | None = None) -> str:
    """In full, as a setting is, or rounded. Only none and all read as 0% and 100%."""
    if digits is None or share in (0, 1):
        return f"{show_number(share * 100)}%"
    text, least = f"{share * 100:.{digits}f}", 10**-digits
    return {0.0: f"<{least}", 100.0: f">{100 - least}"}.get(float(text), text) + "%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: list[str]) -> str:
    """As in a sentence: AB, BC and CD."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
