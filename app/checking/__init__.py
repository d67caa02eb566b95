"""`check` and `test`: which checks run, and the reports of what they found."""
