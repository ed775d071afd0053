"""docs/parameters.md, made from the parameter tables.

Renew it with `python -m eps_core.export.parameter_page > docs/parameters.md`.
"""

import sys
from collections.abc import Iterable

from eps_core.base.numbers import show_number
from eps_core.base.parameter import Parameter
from eps_core.conditioning.models import table as conditioning
from eps_core.equivalence.models import table as equivalence

_INTRODUCTION = """\
# What each parameter does

Set a parameter with its slider, or type a value. A typed value may lie beyond the slider's ends.
The key is its name in an experiment file and after `--set`. Each model keeps its own values, even
where two have a parameter of the same name.

In an equivalence experiment, each participant may [draw their own value](file-format.md#model):
evenly, as in `0.1 to 0.9`, or round a median, as in `0.5 x/ 2`.
"""


def parameter_page() -> str:
    parts = [_INTRODUCTION]
    for key, record in equivalence.MODELS.items():
        parts.append(_section(record.name, f'Chosen with `name = "{key}"`.', record.parameters))
    for key, model in conditioning.MODELS.items():
        lead = f"{model.help} After `--set`, its keys begin with `{key}.`"
        parts.append(_section(f"Conditioning: {model.name}", lead, model.rows({}, ["A"])))
    return "\n".join(parts)


def _section(title: str, lead: str, rows: Iterable[Parameter]) -> str:
    lines = [f"## {title}", "", lead, "", "| Parameter | What it does | Default | Allowed | Key |"]
    lines.append("|---|---|---|---|---|")
    for row in rows:
        allowed = ", ".join(row.choices.values()) or " to ".join(map(_limit, row.legal))
        text = f"{row.help} {row.needs.reason}" if row.needs else row.help
        key = row.key.removeprefix(f"{row.model}.")
        cells = f"**{row.label}**", text, row.show(row.default), allowed, f"`{key}`"
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def _limit(number: float) -> str:
    return f"{number:,.0f}" if number >= 1000 else show_number(number)


if __name__ == "__main__":
    sys.stdout.buffer.write(parameter_page().encode())
