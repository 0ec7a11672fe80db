"""How `editor` turns operations into the smallest changes of text."""
