"""Git's ignore rules, and those of `.ignore` files."""
