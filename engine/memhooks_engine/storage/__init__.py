"""Files as they are: roots, discovery, Git, and changes as values. `writing` alone alters them."""
