"""YAML frontmatter with source spans, and edits that touch only those spans. No schema."""
