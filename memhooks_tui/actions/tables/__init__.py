"""Each module here holds one `TABLE`, and is found by being here. None imports a screen."""
