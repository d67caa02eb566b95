"""Branch on every decision, merge equal states, and work out exact odds."""
