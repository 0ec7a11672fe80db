"""What a folder inherits: resolving, measuring, comparing and printing plans. It writes nothing."""
