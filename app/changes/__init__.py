"""Following a game as it changes, and publishing it: `diff`, `check --watch` and `faq`."""
