"""The terminal workbench. It prepares changes and hands them to the engine to write."""
