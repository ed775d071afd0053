"""Numbers and lists as they stand in a sentence."""

from eps_core.base.numbers import show_number


def percent(share: float) -> str:
    return f"{show_number(share * 100)}%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: list[str]) -> str:
    """As in a sentence: AB, BC and CD."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
