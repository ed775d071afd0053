"""Sweeps: one experiment, run at every cell of a grid of settings."""
