"""Puts a web bundle's files together.

The game, hoptick and the libraries are one *pack*, so that they are one download. It is a gzip of
a line of JSON and then the bytes of each file. The line lists the files' places and sizes, and the
pictures and fonts that the page has to load.
"""

import gzip
import html
import json
import string
import zlib
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import msgspec

from hoptick.backend.fonts import DEFAULT_FONT
from hoptick.cli.bundling.contents import Contents
from hoptick.cli.bundling.search import WEB_MARK
from hoptick.cli.bundling.web import pyodide
from hoptick.cli.bundling.web.code import FRAMEWORK, Code, framework_files
from hoptick.cli.bundling.web.libraries import Libraries
from hoptick.cli.bundling.web.licences import licences
from hoptick.cli.bundling.web.media import Media, icon
from hoptick.cli.bundling.web.rehearsal import rehearse
from hoptick.storage.naming import folder_name
from hoptick.web.manifest import MANIFEST_PLACE, Manifest
from hoptick.world import Game

_PAGE = FRAMEWORK / "web" / "page"
_DEFAULT_FONT_PLACE = "hoptick/default.ttf"
_DOWNLOADS = {
    "wasm": "pyodide/pyodide.asm.wasm",
    "stdlib": "pyodide/python_stdlib.pack",
    "lock": "pyodide/pyodide-lock.json",
    "game": "hoptick/game.pack",
}


def build_site(
    module: ModuleType, attribute: str, contents: Contents, given_runtime: Path | None
) -> dict[str, bytes]:
    """Return each file of a game's site by its path. Raises `GameError` if it cannot work there."""
    game: Game = getattr(module, attribute)
    code, paths = Code(contents), framework_files() | contents.files
    has_default_font = game.font is None or any(map(_has_tiled_text, contents.files.values()))
    if has_default_font:
        paths[_DEFAULT_FONT_PLACE] = DEFAULT_FONT
    media = Media(paths)
    runtime = pyodide.find(given_runtime)
    code.add_libraries(libraries := Libraries(runtime))

    paths |= dict(libraries.files()) | code.own
    files = {place: path.read_bytes() for place, path in paths.items()} | media.converted
    manifest = Manifest(
        module.__name__,
        attribute,
        contents.root_place,
        folder_name(game),
        media.pictures,
        media.fonts,
        _DEFAULT_FONT_PLACE if has_default_font else None,
    )
    files[MANIFEST_PLACE] = msgspec.json.encode(manifest)
    standard_library = rehearse(runtime, files, set(code.own))

    notices = licences(libraries.chosen.values(), has_default_font=has_default_font)
    site = {
        "LICENCES.txt": notices.encode(),
        WEB_MARK: b"1\n",
        **{f"hoptick/{path.name}": path.read_bytes() for path in _scripts_and_styles()},
        # Some servers give .mjs files a type that browsers refuse to run.
        "pyodide/pyodide.js": (runtime / "pyodide.mjs").read_bytes(),
        "pyodide/pyodide.asm.js": (runtime / "pyodide.asm.mjs").read_bytes(),
        _DOWNLOADS["wasm"]: (runtime / "pyodide.asm.wasm").read_bytes(),
        _DOWNLOADS["stdlib"]: _gzipped(standard_library),
        _DOWNLOADS["lock"]: json.dumps(pyodide.LOCK).encode(),
        _DOWNLOADS["game"]: _pack(files, manifest),
    }
    if game.icon is not None:
        site["hoptick/icon.png"] = icon(game.library.path(game.icon))
    title = module.__name__ if game.title == Game.title else game.title
    return {"index.html": _index(site, title).encode(errors="replace"), **site}


def _scripts_and_styles() -> Sequence[Path]:
    return [*sorted(_PAGE.glob("*.js")), _PAGE / "page.css"]


def _has_tiled_text(path: Path) -> bool:
    """Whether a file is a map with a text object, which is drawn in the default font."""
    if path.suffix.lower() not in (".tmx", ".tmj", ".json", ".tx", ".tj"):
        return False
    data = path.read_bytes()
    return b"<text" in data or (b'"text"' in data and b'"object' in data)


def _pack(files: dict[str, bytes], manifest: Manifest) -> bytes:
    places = sorted(files)
    index = {
        "files": [(place, len(files[place])) for place in places],
        "pictures": sorted(
            {file for each in manifest.pictures.values() for file, _, _ in each.corners}
        ),
        "fonts": list(manifest.fonts),
    }
    return _gzipped(b"".join([json.dumps(index).encode(), b"\n", *map(files.__getitem__, places)]))


def _gzipped(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=6, mtime=0)


def _index(site: dict[str, bytes], title: str) -> str:
    # The checksum in an address keeps a browser from using its copy of an older upload.
    downloads = {
        name: (f"{path}?{zlib.crc32(site[path]):08x}", len(site[path]))
        for name, path in _DOWNLOADS.items()
    }
    return string.Template((_PAGE / "index.html").read_text("utf-8")).substitute(
        title=html.escape(title),
        icon="hoptick/icon.png" if "hoptick/icon.png" in site else "data:,",
        downloads=html.escape(json.dumps(downloads)),
    )
