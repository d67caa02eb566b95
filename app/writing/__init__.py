"""Save a designer's changes. `plans.plan` works out every byte, and `disk.commit` alone writes them."""
