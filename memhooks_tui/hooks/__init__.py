"""The screens, panes and actions for hooks."""
