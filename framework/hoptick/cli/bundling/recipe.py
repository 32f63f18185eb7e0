"""The layout of a bundle on each platform, and the files that tell PyInstaller to build it."""

import py_compile
from dataclasses import dataclass
from pathlib import Path

from hoptick.cli.bundling.contents import Contents
from hoptick.cli.bundling.search import MARKER_FILE
from hoptick.cli.bundling.trimming import excluded_modules
from hoptick.files import slug

INTERNAL_FOLDER = "_internal"

_LAUNCHER = """\
import os, sys
from hoptick.cli.bundling.runtime import run_bundled

if {root!a} != ".":
    sys.path.insert(0, os.path.normpath(os.path.join(sys._MEIPASS, {root!a})))
run_bundled(*{arguments!a})
"""
_SPEC = """\
found = Analysis(
    ["hoptick_launcher.py"], pathex={paths!a}, hiddenimports={modules!a}, excludes={excludes!a}
)
# Every Linux system has its own C++ library, and its graphics drivers fail with an older one.
system = ("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/")
binaries = [
    (name, source, kind)
    for name, source, kind in found.binaries
    if not (name.startswith(("libstdc++.so", "libgcc_s.so")) and source.startswith(system))
]
archive = PYZ([each for each in found.pure if each[0] not in {loose!a}])
program = EXE(archive, found.scripts, exclude_binaries=True, name={program!a}, **{options!a})
folder = COLLECT(program, binaries, found.datas, {data!a}, name="game")
"""
_APP_SPEC = "BUNDLE(folder, name={app!a}, bundle_identifier={identifier!a}, info_plist={info!a})\n"


@dataclass(frozen=True)
class Target:
    """The names of a bundle's folder and files on one platform."""

    name: str
    platform: str

    @property
    def is_app(self) -> bool:
        return self.platform == "darwin"

    @property
    def folder(self) -> str:
        return f"{self.name}.app" if self.is_app else self.name

    @property
    def program(self) -> str:
        """The program's path within the folder."""
        if self.is_app:
            return f"Contents/MacOS/{self.name}"
        return f"{self.name}.exe" if self.platform == "win32" else self.name

    @property
    def mark(self) -> str:
        """The path, within the folder, of the file that marks it as a bundle."""
        return (
            f"Contents/Resources/{MARKER_FILE}"
            if self.is_app
            else f"{INTERNAL_FOLDER}/{MARKER_FILE}"
        )

    @property
    def parts(self) -> dict[str, str]:
        """What a build replaces in the folder, each with its path in what PyInstaller writes.

        The program gets its name last, since PyInstaller's own folders could collide with it.
        """
        if self.is_app:
            return {"Contents": f"{self.folder}/Contents"}
        suffix = self.program.removeprefix(self.name)
        return {INTERNAL_FOLDER: f"game/{INTERNAL_FOLDER}", self.program: f"game/game{suffix}"}


def write_recipe(
    work: Path, target: Target, contents: Contents, arguments: list[str], title: str
) -> None:
    """Write the script that starts the bundle, and the spec file that PyInstaller follows."""
    (work / MARKER_FILE).write_text("1\n")
    launcher = _LAUNCHER.format(root=contents.root_place, arguments=arguments)
    (work / "hoptick_launcher.py").write_text(launcher)
    files = {**contents.files, MARKER_FILE: work / MARKER_FILE}
    # In PyInstaller's archive, a module's `__file__` is at the top of the bundle, with no room
    # above it. So a game that uses files from above its folder has its modules as files instead.
    loose = {} if contents.root_place == "." else contents.modules
    for number, path in enumerate(loose.values()):
        name = path.relative_to(contents.root).as_posix()
        compiled = files[f"{contents.root_place}/{name}c"] = work / f"{number}.pyc"
        py_compile.compile(str(path), str(compiled), name, doraise=True)
    options = {
        "win32": {"hide_console": "hide-early"},  # It has output only when run from a console.
        "darwin": {"console": False},  # Otherwise the app has no Dock icon and gets no keys.
    }
    spec = _SPEC.format(
        paths=[str(contents.root)],
        modules=sorted(contents.modules),
        excludes=excluded_modules(contents),
        loose=sorted(_with_parents(list(loose))),
        program=target.name if target.is_app else "game",
        options=options.get(target.platform, {}),
        data=[(name, str(path), "DATA") for name, path in files.items()],
    )
    if target.is_app:
        spec += _APP_SPEC.format(
            app=target.folder,
            identifier=f"hoptick.{slug(target.name, 'game').replace('_', '-')}",
            info={"CFBundleName": title, "CFBundleDisplayName": title},
        )
    (work / "game.spec").write_text(spec)


def _with_parents(modules: list[str]) -> set[str]:
    """Add the modules' parent packages, since PyInstaller lists even those with no file."""
    return {name.rsplit(".", up)[0] for name in modules for up in range(name.count(".") + 1)}
