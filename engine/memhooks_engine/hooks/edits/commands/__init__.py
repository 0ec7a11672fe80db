"""The edits that agents make through `note`, `remove`, `event` and `prune`."""
