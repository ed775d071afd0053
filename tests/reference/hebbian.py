"""Tovar's Hebbian model on whole matrices, to be read against docs/hebbian.md.

hebbian.json, beside this file, holds values from the author's program; its `source` credits it.
"""

import numpy as np


def candidates(r):
    """Which comparisons the choice falls among, given their weights from the sample."""
    if r.sum() > 0:
        return r == r.max()
    return r >= 0 if (r >= 0).any() else np.ones(len(r), bool)


def taught(w, sample, chosen, right, threshold, rate, u, v):
    x = np.zeros(len(w))
    x[[sample, chosen]] = 1
    n = w[sample] + w[chosen]
    a = np.minimum(1, x + n / (1 + n))
    c = np.outer(a, a)
    w = np.maximum(w, 0)
    d = np.where(c > threshold, c - w, -w)
    np.fill_diagonal(d, 0)
    return w + rate * c * d * np.where(d < 0, v, u if right else -u)
