"""Everything that a key can do. Footer, palette, help and the manual come from here."""
