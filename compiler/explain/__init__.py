"""IR back to English that compiles to the same meaning."""
