"""What the audits of hooks and of memories share: rules, findings, fixes and dismissals."""
