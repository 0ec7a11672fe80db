"""One module a rule. `registry.RULES` lists them."""
