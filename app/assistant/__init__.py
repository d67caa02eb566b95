"""`rulewright mcp`: tools through which a designer's assistant can have the engine check what it writes."""
