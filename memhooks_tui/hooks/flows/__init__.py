"""What each action does, from its key to its preview."""
