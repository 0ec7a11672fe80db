"""What coding agents send, and what they are sent."""
