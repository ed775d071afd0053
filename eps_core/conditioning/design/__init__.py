"""What a conditioning experiment is, and how it is edited, checked and described."""
