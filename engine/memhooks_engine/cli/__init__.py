"""Commands: they parse arguments, call the engine and print."""

from memhooks_engine.core import process

process.is_ours = True
