"""How much a level file may hold. docs/level-files.md lists the same numbers."""

FILE_BYTES = 128 * 2**20
CELLS = 16_000_000
"""In all the layers of one level. At four bytes a cell, this also bounds decompression."""
NESTING = 32
"""Groups within groups, and properties within properties."""
REACH_PX = 1e9
"""The largest coordinate or length."""
DISTINCT_TILES = 200_000
"""Different tiles in use in one level, each flip counted."""
