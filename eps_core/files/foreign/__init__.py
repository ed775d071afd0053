"""Designs written for other programs."""
