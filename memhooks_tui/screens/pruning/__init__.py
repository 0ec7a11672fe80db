"""The review of an audit: findings, groups and their fixes."""
