"""Descriptions of what the behaviours of a world are doing, for the inspector and for tests."""
