"""Writes a web bundle as a folder and as a zip."""

import zipfile
from pathlib import Path

from hoptick.files import replacing

_PACKED_ALREADY = (".pack", ".png")
_READABLE_BY_ALL = 0o100644 << 16


def write_folder(site: dict[str, bytes], folder: Path) -> None:
    for name, data in site.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def write_zip(site: dict[str, bytes], path: Path) -> None:
    """Write a zip with `index.html` at its top, as itch.io takes it."""
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, data in site.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = _READABLE_BY_ALL
            is_packed = name.endswith(_PACKED_ALREADY)
            archive.writestr(entry, data, zipfile.ZIP_STORED if is_packed else zipfile.ZIP_DEFLATED)
