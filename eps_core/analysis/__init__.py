"""Work built on runs: comparisons, power, sweeps and fits. Nothing here draws."""
