"""Findings that outlast an audit, for as long as their evidence holds."""
