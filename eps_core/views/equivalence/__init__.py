"""The views of an equivalence run."""
