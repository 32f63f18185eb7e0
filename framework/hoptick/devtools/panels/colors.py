"""The colours of the developer tools."""

PANEL = "#171b2b"
TRANSLUCENT_PANEL = "#171b2be6"
RAISED = "#2a3150"
TEXT = "#e8ecf8"
FAINT = "#8f99b8"
NAME = "#7fd6ff"
WAIT = "#ffd479"
VALUE = "#9be8a4"
ERROR = "#8e1f33"

TRAIL = "#ff2d7a"
OLD_TRAIL = "#3d4670"
PICKED = "#ffb000"
BODY = "#0a6cff"
SENSOR = "#a044ff"
CONTACT = "#ff3b1f"
TERRAIN = {"solid": "#20263f", "one_way": "#00a58c", "deadly": "#e0173c"}
ZONE = "#d07a00"

LANES = ("#7fd6ff", "#ffd479", "#9be8a4", "#ff9ec2", "#c3a6ff", "#ffab73", "#6fe3d2", "#d4dc7a")
