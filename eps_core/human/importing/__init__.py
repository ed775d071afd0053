"""Reading a lab's logs and summaries."""
