"""`rulewright init`: the first files of a game."""
