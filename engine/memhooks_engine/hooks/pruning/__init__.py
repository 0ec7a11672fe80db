"""Pruning cues: the review queue, decisions about cues, and the proposals of agents."""
