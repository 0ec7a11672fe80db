"""The three-way merge of frontmatter files: for Git, undo, forms and the source editor."""
