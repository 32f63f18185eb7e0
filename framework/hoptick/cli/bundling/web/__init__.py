"""Builds a game into a folder of static files that plays in a browser."""
