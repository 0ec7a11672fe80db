"""Commands: they parse arguments, call the engine and print."""
