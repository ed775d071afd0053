"""The equivalence models."""
