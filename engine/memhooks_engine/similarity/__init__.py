"""Compare texts: by meaning with the sentence model, and by their words."""
