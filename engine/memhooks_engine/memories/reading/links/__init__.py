"""Which memory a link means, in the whole store around it."""
