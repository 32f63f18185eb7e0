"""Kinds of tile, and how a grid of them becomes terrain and pictures."""
