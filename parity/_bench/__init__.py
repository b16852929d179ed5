"""The cross-validation protocol, its two engines, and the run folder."""
