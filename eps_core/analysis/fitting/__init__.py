"""Fitting the model to real participants."""
