"""`memhooks redo`."""

from functools import partial

from memhooks_engine.cli import undo

add_arguments = undo.add_arguments
run = partial(undo.run, redo=True)
