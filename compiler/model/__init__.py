"""What a compiled game is: its declarations, its types and the IR of its text."""
