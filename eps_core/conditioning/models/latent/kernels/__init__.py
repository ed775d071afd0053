"""The latent-variable model's compiled sampler. Nothing here allocates."""
