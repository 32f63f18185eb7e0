"""Chooses between compiled and plain modules for a process, whichever build is installed.

Nothing here imports hoptick, since the choice must be made before that.
"""

import runpy
import sys
import tempfile
from importlib import machinery, util
from pathlib import Path

import platformdirs

PACKAGE = Path(util.find_spec("hoptick").origin).parent
_compiling = runpy.run_path(str(PACKAGE / "physics/compiling.py"))
CompileError = _compiling["CompileError"]


def compiled_kernel() -> Path:
    """A folder with every compiled module: the installed one, else one in the user's cache."""
    if any((PACKAGE / "physics/kernel").glob(f"*{machinery.EXTENSION_SUFFIXES[0]}")):
        return PACKAGE
    try:
        cache = platformdirs.user_cache_path("hoptick", ensure_exists=True)
    except OSError:
        cache = Path(tempfile.mkdtemp(prefix="hoptick-"))
    if not (folder := cache / f"compiled-{_compiling['fingerprint']()}").exists():
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            (fresh := Path(scratch) / "fresh").mkdir()
            _compiling["compile_into"](fresh)
            if not folder.exists():  # another run may have been quicker
                fresh.rename(folder)
    return folder


def use_kernel(folder: Path | None) -> None:
    """Have hoptick import the compiled modules in `folder`, or with None the Python ones."""
    assert "hoptick" not in sys.modules, "the kernel is loaded already"
    if folder is None:
        loader = machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES
    else:
        loader = machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES

    class Finder:
        def find_spec(self, name, path, target=None):
            if not name.startswith("hoptick."):
                return None
            place = (folder or PACKAGE).joinpath(*name.split(".")[1:-1])
            spec = machinery.FileFinder(str(place), loader).find_spec(name)
            return spec if spec and spec.loader else None  # A bare folder is no package.

    sys.meta_path.insert(0, Finder())
    from hoptick.physics import COMPILED

    assert (folder is not None) == COMPILED
