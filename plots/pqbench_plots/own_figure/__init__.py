"""The user's own figure: rate or latency against any axis."""
