"""Reading one hook: its model, its diagnostics, and the sources that hooks come from."""
