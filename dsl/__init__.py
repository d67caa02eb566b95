"""Text to syntax tree: the grammar, words, manifests and diagnostics."""
