"""The latent-variable model: its data and prior, the runs of its sampler, and their posterior."""
