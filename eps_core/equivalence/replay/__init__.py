"""One participant's memory, moment by moment: what it holds, and why it chooses as it does."""
