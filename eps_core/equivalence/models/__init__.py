"""The equivalence models: a folder each, and a row in `table.py`."""
