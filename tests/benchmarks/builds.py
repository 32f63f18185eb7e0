"""Chooses the physics kernel of a process, whichever build is installed.

Nothing here imports hoptick, since the choice must be made before that.
"""

import runpy
import sys
import tempfile
from importlib import machinery, util
from pathlib import Path

import platformdirs

KERNEL = "hoptick.physics.kernel"
PHYSICS = Path(util.find_spec("hoptick").origin).parent / "physics"
_compiling = runpy.run_path(str(PHYSICS / "compiling.py"))
CompileError = _compiling["CompileError"]


def compiled_kernel() -> Path:
    """A folder with the compiled kernel: the installed one, else one in the user's cache."""
    if any((PHYSICS / "kernel").glob(f"*{machinery.EXTENSION_SUFFIXES[0]}")):
        return PHYSICS / "kernel"
    try:
        cache = platformdirs.user_cache_path("hoptick", ensure_exists=True)
    except OSError:
        cache = Path(tempfile.mkdtemp(prefix="hoptick-"))
    folder = cache / f"kernel-{_compiling['fingerprint']()}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=cache) as name:
            (fresh := Path(name) / "kernel").mkdir()
            _compiling["compile_into"](fresh)
            if not folder.exists():  # another run may have been quicker
                fresh.rename(folder)
    return folder


def use_kernel(folder: Path | None) -> None:
    """Have hoptick import the compiled kernel in `folder`, or with None the Python one."""
    assert "hoptick" not in sys.modules, "the kernel is loaded already"
    if folder is None:
        loader = machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES
    else:
        loader = machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES
    files = machinery.FileFinder(str(folder or PHYSICS / "kernel"), loader)

    class Finder:
        def find_spec(self, name, path, target=None):
            return files.find_spec(name) if name.startswith(f"{KERNEL}.") else None

    sys.meta_path.insert(0, Finder())
    from hoptick.physics import COMPILED

    assert (folder is not None) == COMPILED
