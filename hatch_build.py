"""Adds the compiled modules to a wheel, where they can be compiled.

HOPTICK_COMPILE=0 leaves them out, and HOPTICK_COMPILE=1 makes a failure to compile an error.
"""

import os
import runpy
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def _wanted() -> bool:
    if (choice := os.environ.get("HOPTICK_COMPILE")) in ("0", "1"):
        return choice == "1"
    if sys.implementation.name != "cpython":
        return False
    # On Windows no compiler is named, and only setuptools knows where to look.
    command = (os.environ.get("CC") or sysconfig.get_config_var("CC") or "").split()
    return not command or shutil.which(command[0]) is not None


class CompileKernel(BuildHookInterface):
    _folder: tempfile.TemporaryDirectory[str] | None = None

    def dependencies(self) -> list[str]:
        return ["mypy>=2,<3", "setuptools>=65"] if _wanted() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable" or not _wanted():
            return
        compiling = runpy.run_path(f"{self.root}/framework/hoptick/physics/compiling.py")
        self._folder = tempfile.TemporaryDirectory(prefix="hoptick-")
        folder = Path(self._folder.name)
        try:
            built = compiling["compile_into"](folder)
        except compiling["CompileError"] as error:
            if os.environ.get("HOPTICK_COMPILE") == "1":
                raise
            self.app.display_info(f"hoptick stays uncompiled:\n{error}")
            return
        for path in built:
            place = path.relative_to(folder).as_posix()
            build_data["force_include"][str(path)] = f"hoptick/{place}"
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._folder is not None:
            self._folder.cleanup()
