"""Reading and checking memories, their links, and whole stores."""
