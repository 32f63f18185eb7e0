"""Two things that SDL knows and pygame does not pass on, asked of the SDL that pygame loaded."""

import contextlib
import ctypes
import sys

import pygame

_GL_RENDERER = 0x1F01
_EMULATED_GPUS = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render")


class Sdl:
    """Where SDL's library cannot be reached, each question gets its most usual answer."""

    def __init__(self) -> None:
        self._library: ctypes.CDLL | None = None
        # Windows finds a loaded library by name. Elsewhere, a module leads on to those it needs.
        with contextlib.suppress(OSError, AttributeError):
            library = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
            for name in "SDL_GetWindowFromID", "SDL_GL_GetCurrentContext", "SDL_GL_GetProcAddress":
                getattr(library, name).restype = ctypes.c_void_p
            self._library = library

    def display_of(self, window: pygame.Window) -> int:
        """Return the number of the display that a window is on."""
        if (sdl := self._library) is None:
            return 0
        handle = ctypes.c_void_p(sdl.SDL_GetWindowFromID(window.id))
        return max(int(sdl.SDL_GetWindowDisplayIndex(handle)), 0)

    def gpu_is_emulated(self) -> bool:
        """Return whether the newest renderer is OpenGL that the processor carries out."""
        if (sdl := self._library) is None or not sdl.SDL_GL_GetCurrentContext():
            return False
        if not (address := sdl.SDL_GL_GetProcAddress(b"glGetString")):
            return False
        name = ctypes.CFUNCTYPE(ctypes.c_char_p, ctypes.c_uint)(address)(_GL_RENDERER) or b""
        return any(each in name.decode(errors="replace").lower() for each in _EMULATED_GPUS)
