"""The compiled model: arrays in, arrays out, and no allocation."""
