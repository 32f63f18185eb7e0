"""Small level files, written on the spot."""

import json

import pytest
from PIL import Image

from hoptick.errors import GameError
from hoptick.levels import read_map

# Three 8 px tiles. The first is half filled, unevenly, so that each of its 8 flips differs.
SHEET = """<tileset {attributes} name="sheet" tilewidth="8" tileheight="8">
 <image source="sheet.png" width="24" height="8"/>{tiles}</tileset>"""


class Folder:
    def __init__(self, path):
        self.path = path
        sheet = Image.new("RGBA", (24, 8))
        sheet.paste("red", (0, 0, 8, 2))
        sheet.paste("red", (0, 2, 4, 6))
        sheet.paste("lime", (8, 0, 16, 8))
        sheet.paste("blue", (16, 0, 20, 8))
        sheet.save(path / "sheet.png")

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            content = json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def sheet(self, tiles="", attributes='firstgid="1"'):
        return SHEET.format(tiles=tiles, attributes=attributes)

    def layer(self, cells, attributes=""):
        return f'<layer name="ground" {attributes}><data encoding="csv">{cells}</data></layer>'

    def tmx(self, body, size=(1, 1), attributes="", tileset=None):
        return self.write(
            "map.tmx",
            f'<?xml version="1.0" encoding="UTF-8"?>\n<map width="{size[0]}" height="{size[1]}"'
            f' tilewidth="8" tileheight="8" {attributes}>\n'
            f"{self.sheet() if tileset is None else tileset}\n{body}\n</map>\n",
        )

    def read(self, *args, **kwargs):
        return read_map(self.tmx(*args, **kwargs))

    def tmj(self, layers, size=(1, 1), tileset=(), **more):
        sheet = {"firstgid": 1, "image": "sheet.png", "tilewidth": 8, "tileheight": 8}
        record = {"width": size[0], "height": size[1], "tilewidth": 8, "tileheight": 8}
        record |= {"layers": layers, "tilesets": [sheet | dict(tileset)]}
        return self.write("map.tmj", record | more)

    def refusal(self, path, level=None):
        """The message that reading `path` gives, checked to be one line that names the file."""
        with pytest.raises(GameError) as caught:
            read_map(path, level)
        message = str(caught.value)
        assert message.startswith(str(path))
        assert "\n" not in message
        return message


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "mes niveaux é"
    path.mkdir()
    return Folder(path)
