"""The colours that the art is drawn in."""

SKY = "#d3f4f7"
INK = "#40305a"
CREAM = "#fffaf0"
CORAL = "#ff6b6b"
GOLD = "#ffd24a"
TEAL = "#2ec4b6"
