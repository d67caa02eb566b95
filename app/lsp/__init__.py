"""The language server: `rulewright lsp`."""
