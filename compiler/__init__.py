"""Syntax tree to IR: vocabulary, phrase resolution, types, references and the read-back."""
