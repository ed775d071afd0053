"""The scorecard's window."""
