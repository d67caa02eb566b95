"""Give matched text its one meaning: resolve its references, check its types and build its IR."""
