"""IR back to English."""
