"""rcompat's speed, start-up and scale, beside R and its peers: ``python -m benchmarks``."""
