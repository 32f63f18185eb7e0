"""Compiles the hot modules with mypyc, for the build hook and the benchmarks.

The hook runs this file before hoptick's dependencies are installed, so it imports none of them.
"""

import ast
import hashlib
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

_COMPILED = (
    "physics/kernel/[a-z]*.py",
    # The loops that place visuals read the fields of bodies.
    *(f"scene/{name}.py" for name in ("bursts", "places")),
    *(f"rendering/{name}.py" for name in ("batches", "geometry", "groups", "look")),
    *(f"rendering/{name}.py" for name in ("lines", "motion", "particles", "placing")),
)
"""Patterns under `hoptick/`. These modules share one library, and call each other as C does."""
_READ = ("errors.py", "physics/blocks.py")
"""Modules that stay Python, but whose types mypyc should know. To it, any other name is `Any`."""
_GROUP = "hoptick.physics.kernel.native"
_LIBRARY = f"{_GROUP}__mypyc"

_PACKAGE = Path(__file__).parent.parent
_MAX_SECONDS = 600

_SETUP = """
import os
from mypyc.build import mypycify
from setuptools import setup

# Installed packages are hidden, so that the result is the same wherever it is built.
options = ["--config-file=", "--ignore-missing-imports", "--no-site-packages"]
modules = mypycify(
    [*options, *{files!r}], opt_level="2", debug_level="0", group_name={group!r}
)
# A fused multiply-add rounds once where Python rounds twice, and the hashes would differ.
flags = ["/fp:strict"] if os.name == "nt" else ["-ffp-contract=off", "-fvisibility=hidden", "-w"]
for module in modules:
    module.extra_compile_args = [*module.extra_compile_args, *flags]
setup(name="native", packages=[], ext_modules=modules)
"""
_ANY_NAME = """
from typing import Any

def __getattr__(name: str) -> Any:
    raise AttributeError(name)
"""
"""Stands in for each `__init__.py`, which would bring in the rest of hoptick."""
_TRIAL = f"import sys; sys.path.insert(0, '.'); import {_LIBRARY}"


class CompileError(Exception):
    """The modules stay Python, for the reason given."""


def fingerprint() -> str:
    """Changes whenever `compile_into` would give something else."""
    parts = [(_PACKAGE / name).read_bytes() for name in _files(*_COMPILED, *_READ)]
    parts += _setup().encode(), sys.version.encode(), sysconfig.get_platform().encode()
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def compile_into(folder: Path) -> list[Path]:
    """Put the extension modules under `folder`, laid out as they are under `hoptick/`.

    Nothing is written beside the sources.
    """
    with tempfile.TemporaryDirectory(prefix="hoptick-") as name:
        copy = Path(name) / "hoptick"
        for file in _files(*_COMPILED, *_READ):
            _copy(_PACKAGE / file, copy / file)
            for parent in Path(file).parents:
                (copy / parent / "__init__.py").write_text(_ANY_NAME, encoding="utf-8")
        (copy.parent / "setup.py").write_text(_setup(), encoding="utf-8")
        _python(copy.parent, "setup.py", "--quiet", "build_ext", "--inplace")
        _python(copy.parent, "-c", _TRIAL)
        built = sorted(copy.rglob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}"))
        return [_copy(path, folder / path.relative_to(copy)) for path in built]


def hidden_imports() -> list[str]:
    """Name the modules that the compiled ones need, which a bundler cannot read from them."""
    names = {_LIBRARY}
    for file in _files(*_COMPILED):
        for node in ast.walk(ast.parse((_PACKAGE / file).read_bytes())):
            if isinstance(node, ast.Import):
                names.update(each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                names.add(node.module)
    return sorted(names)


def _files(*patterns: str) -> list[str]:
    paths = [path for pattern in patterns for path in sorted(_PACKAGE.glob(pattern))]
    return [path.relative_to(_PACKAGE).as_posix() for path in paths]


def _setup() -> str:
    files = [f"hoptick/{name}" for name in _files(*_COMPILED)]
    return _SETUP.format(files=files, group=_GROUP)


def _copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(source, target))


def _python(folder: Path, *arguments: str) -> None:
    try:
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=_MAX_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise CompileError(f"compiling took over {_MAX_SECONDS} s") from error
    if done.returncode:
        raise CompileError("\n".join(done.stdout.splitlines()[-10:]))
