"""Experiment files of both kinds, and the shipped examples."""
