"""The arguments of the language server."""
