"""Build the adventure's files: ``python assets/make_caverns.py [pictures] [world] [audio]``.

With no arguments it builds all three. The rooms are drawn as text in caverns/rooms.txt. Building
the world overwrites caverns.ldtk, and so any change that was made to it in the editor.
"""

import sys

from caverns import audio, project, scenery, sprites
from synth import PACKAGE

FOLDER = PACKAGE / "caverns"
STEPS = {
    "pictures": (scenery.write, sprites.write),
    "world": (project.write,),
    "audio": (audio.write,),
}

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in sys.argv[1:] or STEPS:
        for write in STEPS[name]:
            write(FOLDER)
