"""Parse frontmatter into nodes that know where they are in the file."""
