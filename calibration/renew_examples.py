"""Give the examples in which Typical adults take part the settings of the present calibration."""

import eps_core
from eps_core.base.resources import resource

EXAMPLES = ("human-ayres-pereira-2019", "human-fields-2012", "meaningful-stimuli")

if __name__ == "__main__":
    for name in EXAMPLES:
        path = resource("examples", f"{name}.toml")
        eps_core.load(path).change(population="adults").save(path)
