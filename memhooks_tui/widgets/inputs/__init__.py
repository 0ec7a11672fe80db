"""Widgets that are typed into."""
