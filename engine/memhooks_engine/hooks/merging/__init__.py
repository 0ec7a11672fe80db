"""The one three-way merge: for Git, for forms and for the source editor."""
