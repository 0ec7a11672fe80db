"""Connecting a repository to coding agents and to Git, and checking those connections."""
