"""Names for numpy's types."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
Record = Any  # one item of a structured array; kernels read its fields as attributes


def record(**fields: str) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)
