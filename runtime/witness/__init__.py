"""Confirm or clear a suspect, by making up small situations and running them."""
