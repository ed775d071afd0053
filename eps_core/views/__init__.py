"""The ways to look at results. Each joins a table with its chart."""
