"""Help with half-typed text, for the workbench and the language server."""
