"""What earlier scans learned, kept in the user's cache folder. Losing it only costs time."""
