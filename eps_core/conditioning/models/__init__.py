"""The conditioning models: a file or a folder for each, and the table that lists them."""
