"""How well each model predicts the published yields of adults."""
