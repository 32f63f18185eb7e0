"""What PyInstaller cannot learn from hoptick's imports."""

from PyInstaller.utils.hooks import (  # type: ignore[import-untyped, import-not-found, unused-ignore]
    collect_data_files,
    collect_submodules,
)

from hoptick.physics import COMPILED
from hoptick.physics.compiling import hidden_imports

datas = collect_data_files("hoptick", excludes=["cli/starter", "cli/bundling/web", "web"])
# Trio needs attrs, which loads some of its modules by name: a bundle without them fails at launch.
hiddenimports = [*collect_submodules("attr"), *collect_submodules("attrs")]
if COMPILED:
    hiddenimports += [*collect_submodules("hoptick.physics"), *hidden_imports()]
hiddenimports += ["_cffi_backend"]  # miniaudio's compiled part loads it.
