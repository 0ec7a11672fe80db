"""The main screen, and the dialogs about hooks that open over it."""
