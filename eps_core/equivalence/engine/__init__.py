"""Taking simulated participants through a design. It knows no model by name."""
