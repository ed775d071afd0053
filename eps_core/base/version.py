"""The program's version, and the newest experiment-file format that it reads."""

__version__ = "1.1.0"
FORMAT = 1
