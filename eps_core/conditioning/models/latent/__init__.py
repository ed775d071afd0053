"""The latent-variable model: its data and prior, the runs of its sampler, and their posterior."""

MOST_LATENTS = 8
MOST_STIMULI = 16
BLOCK_TRIALS = 10  # the weights drift from one block to the next
DRIFT_BLOCKS = 200
