"""Change frontmatter by splicing its text, so that comments and layout stay as they are."""
