"""What bars can be grouped by, in words. People's charts use them without the engine."""

from eps_core.equivalence.design.experiment import Grouping

GROUPINGS: dict[Grouping, str] = {
    "phase": "test block",
    "relation": "relation",
    "type": "type",
    "nodes": "nodal distance",
}
