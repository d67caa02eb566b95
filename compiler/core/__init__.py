"""The small checked language that the engine runs: its nodes, cells, open points, verifier and footprints."""
