"""Compiles the kernel with mypyc, for the build hook and the benchmarks.

The hook runs this file before hoptick's dependencies are installed, so it imports none of them.
"""

import hashlib
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_KERNEL = "physics/kernel"
_IMPORTED = ("errors.py", "physics/blocks.py")
"""What the kernel imports. mypyc reads these, and they stay Python."""
_MAX_SECONDS = 600

_SETUP = """
import glob, os
from mypyc.build import mypycify
from setuptools import setup

modules = mypycify(
    ["--config-file=", *sorted(glob.glob("hoptick/physics/kernel/[a-z]*.py"))],
    opt_level="2",
    debug_level="0",
    group_name="hoptick.physics.kernel.native",
)
# A fused multiply-add rounds once where Python rounds twice, and the hashes would differ.
flags = ["/fp:strict"] if os.name == "nt" else ["-ffp-contract=off", "-fvisibility=hidden", "-w"]
for module in modules:
    module.extra_compile_args = [*module.extra_compile_args, *flags]
setup(name="kernel", packages=[], ext_modules=modules)
"""
_TRIAL = "import hoptick.physics.kernel.stepping as s; assert not s.__file__.endswith('.py')"


class CompileError(Exception):
    """The kernel stays Python, for the reason given."""


def sources() -> list[Path]:
    return [*sorted((_PACKAGE / _KERNEL).glob("*.py")), *(_PACKAGE / name for name in _IMPORTED)]


def fingerprint() -> str:
    """Changes whenever `compile_into` would give something else."""
    parts = [path.read_bytes() for path in sources()]
    parts += _SETUP.encode(), sys.version.encode(), sysconfig.get_platform().encode()
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def compile_into(folder: Path) -> list[Path]:
    """Put the kernel's extension modules in `folder`. Nothing is written beside the sources."""
    with tempfile.TemporaryDirectory(prefix="hoptick-") as name:
        copy = Path(name) / "hoptick"
        (copy / _KERNEL).mkdir(parents=True)
        (copy / "__init__.py").touch()
        (copy / "physics/__init__.py").touch()
        for path in sources():
            shutil.copyfile(path, copy / path.relative_to(_PACKAGE))
        (copy.parent / "setup.py").write_text(_SETUP, encoding="utf-8")
        _python(copy.parent, "setup.py", "--quiet", "build_ext", "--inplace")
        _python(copy.parent, "-c", f"import sys; sys.path.insert(0, '.'); {_TRIAL}")
        built = sorted((copy / _KERNEL).glob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}"))
        return [Path(shutil.copy(path, folder)) for path in built]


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
