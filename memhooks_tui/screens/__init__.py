"""The screens and dialogs that hooks and memories share."""
