"""Leaves out of a bundle what the game cannot use, which is about half of its size."""

import shutil
import subprocess
import sys
from pathlib import Path

from hoptick.cli.bundling.contents import Contents

_TOOLS = (
    "PyInstaller",
    "hypothesis",
    "mypy",
    "pytest",
    "_pytest",
    "hoptick.testing",
    "hoptick.devtools",
)
_SPARE = {
    ("PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk"): {"PIL"},
    ("PIL._avif",): {"PIL", ".avif"},
    ("PIL._webp",): {"PIL", ".webp"},
    ("pygame._freetype",): {"pygame"},
    ("pydoc_data", "distutils"): {"pydoc", "distutils"},
    ("_bz2", "_lzma"): {"bz2", "lzma", "compression", "shutil", "tarfile", "zipfile"},
    ("numpy",): {"PIL", "pygame"},
    ("readline",): {"readline"},
    ("sqlite3", "_sqlite3"): {"sqlite3", "dbm", "shelve"},
    ("yaml",): {"msgspec"},
    ("jinja2", "pkg_resources", "setuptools", "zstandard._cffi"): set(),
}
"""Modules that hoptick's own libraries can do without, and the imports or files that need them."""
_KNOWN = {"hoptick", "trio", "pymunk", "PIL", "pygame", "msgspec", *sys.stdlib_module_names}
_MIN_STRIPPED_BYTES = 75_000


def excluded_modules(contents: Contents) -> list[str]:
    """Return the modules to leave out. Any other library might need the spare ones."""
    if contents.imports - _KNOWN:
        return list(_TOOLS)
    used = contents.imports | {path.suffix.lower() for path in contents.files.values()}
    return [*_TOOLS, *(name for names, by in _SPARE.items() if not by & used for name in names)]


def strip(folder: Path) -> None:
    """Remove debugging symbols from a Linux bundle's libraries. Other systems keep them apart."""
    if sys.platform != "linux" or not shutil.which("strip"):
        return
    for path in list(folder.rglob("*.so*")):
        if path.is_symlink() or (size := path.stat().st_size) < _MIN_STRIPPED_BYTES:
            continue
        small = path.with_name(f"{path.name}.stripped")
        # `strip` damages some libraries that were patched to fit a wheel, so `ldd` loads the copy.
        is_made = _succeeds("strip", "--strip-unneeded", "-o", small, path)
        if is_made and small.stat().st_size < 0.9 * size and _succeeds("ldd", small):
            small.replace(path)
        small.unlink(missing_ok=True)


def _succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0
