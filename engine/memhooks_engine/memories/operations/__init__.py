"""Changing a store so that its links stay alive."""
