"""From the effect IR to the core."""
