"""How much a level file may hold. docs/level-files.md lists the same numbers."""

MAX_FILE_BYTES = 128 * 2**20
MAX_CELLS = 16_000_000
"""The most cells in all layers of a level. At four bytes each, this bounds decompression too."""
MAX_NESTING = 32
"""The deepest that groups may lie within groups, and properties within properties."""
MAX_COORDINATE = 1e9
"""The largest coordinate or length, in px."""
MAX_ROOMS = 5000
"""The most rooms that one level may have."""
MAX_DISTINCT_TILES = 200_000
"""The most different tiles that one level may use. Each flip of a tile counts as another."""
