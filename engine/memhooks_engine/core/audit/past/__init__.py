"""What Git's history had and the repository no longer has."""
