"""Turns a map's data into terrain, pictures and entities."""
