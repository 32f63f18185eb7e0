"""Tools for seeing and steering a game while making it."""
