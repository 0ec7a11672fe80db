"""Searching the hooks, and completing what is typed from the values in them."""
