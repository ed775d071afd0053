"""Enhanced EPS."""
