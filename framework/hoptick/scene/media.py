"""Tells pictures, sounds and fonts from other files by their first bytes, without decoding them."""

import re
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from hoptick import art
from hoptick.errors import GameError

Kind: TypeAlias = Literal["picture", "sound", "font"]

_HEAD_BYTES = 64 * 1024  # an SVG file may begin with a long comment


class _Formats(NamedTuple):
    usual: str
    """What to tell people to save as."""
    signatures: bytes
    """A pattern for the start of a file in any format that SDL may be built to read."""
    unmarked: tuple[str, ...] = ()
    """The suffixes of formats that have no signature."""


_FORMATS: dict[Kind, _Formats] = {
    "picture": _Formats(
        "PNG, JPEG or SVG",
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM|RIFF....WEBP|II\*\x00|MM\x00\*|qoif|P[1-6]\s|/\* XPM"
        rb"|gimp xcf|FORM....(ILBM|PBM )|\x00\x00[\x01\x02]\x00"
        rb"|\x0a[\x00-\x05][\x00\x01]|....ftypavi[fs]|\xff\x0a"
        rb"|....JXL |(\xef\xbb\xbf)?\s*(?=<)(?!(?i:<!doctype html|<html)).*<svg",
        (".tga",),
    ),
    "sound": _Formats(
        "WAV, OGG or MP3",
        rb"RIFF....(WAVE|RMID)|OggS|fLaC|ID3|\x00*\xff[\xe0-\xff]|FORM....(AIF[FC]|8SVX)|MThd|wvpk"
        rb"|Creative Voice",
        (".mod", ".xm", ".it", ".s3m", ".669", ".med", ".mtm", ".okt", ".stm", ".umx"),
    ),
    "font": _Formats(
        "TTF or OTF",
        rb"\x00[\x01\x02]\x00\x00|OTTO|true|typ1|ttcf|wOF[F2]|STARTFONT|\x01fcp|%!|\x80\x01",
        (".fon", ".fnt"),
    ),
}


def check(path: Path, kind: Kind) -> None:
    """Raise `GameError` unless the file begins as a file of this kind does."""
    if kind == "picture" and path.suffix.lower() in art.SUFFIXES:
        art.read(path)
        return
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError as error:
        raise GameError(f"{path}: cannot read this {kind}: {error.strerror}") from None
    formats = _FORMATS[kind]
    found = [name for name, each in _FORMATS.items() if re.match(each.signatures, head, re.DOTALL)]
    if kind in found or (head and path.suffix.lower() in formats.unmarked):
        return
    if not head:
        cause = "the file is empty"
    elif head.startswith(b"version https://git-lfs"):
        cause = "it is a Git LFS pointer, so run `git lfs pull`"
    elif found:
        cause = f"it is a {found[0]}"
    else:
        cause = f"it is not a {kind} in a known format, so save it as {formats.usual}"
    raise GameError(f"{path}: cannot read this {kind}: {cause}")


def sound_length(path: Path) -> float | None:
    """Return a sound's length in seconds, or None if its file does not tell."""
    from tinytag import TinyTag, TinyTagException  # Few games ask, so do not import it at start.

    try:
        with path.open("rb") as file:  # Given no name, it goes by the content and not the suffix.
            return TinyTag.get(file_obj=file, tags=False).duration or None  # ADPCM may give 0.
    except (OSError, TinyTagException):
        return None
