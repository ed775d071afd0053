"""A run: its results, their tables, and what must be simulated again to be shown."""
