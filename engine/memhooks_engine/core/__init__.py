"""What every subject builds on: text, values, YAML, files, Git, the cache and the writer."""
