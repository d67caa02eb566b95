"""The arguments of the workbench."""
