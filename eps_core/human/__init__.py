"""Real participants: reading their logs and summaries, and scoring them."""
