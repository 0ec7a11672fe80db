"""What texts mean: the sentence model, and the checks of words that correct it."""
