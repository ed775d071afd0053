"""What a matching-to-sample experiment is, and how it is edited, checked and described."""
