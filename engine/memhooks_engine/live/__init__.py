"""A repository or a store that is followed in the background, with its audit and its recall."""
