"""`ask`: from a question or a situation to a ruling, and from its outcomes to a reply."""
