"""Walking a tree as Git would: its ignore rules, and the files that it tracks."""
