"""What heroes meet in levels."""
