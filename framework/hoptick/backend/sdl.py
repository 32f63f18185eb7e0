"""Two things that SDL knows and pygame does not pass on, asked of the SDL that pygame loaded."""

import ctypes
import sys

import pygame

_GL_RENDERER = 0x1F01
_EMULATED_GPUS = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render")


def display_of(window: pygame.Window) -> int:
    """Return the number of the display that a window is on, or 0 if SDL cannot say."""
    if (sdl := _library()) is None:
        return 0
    sdl.SDL_GetWindowFromID.restype = ctypes.c_void_p
    handle = ctypes.c_void_p(sdl.SDL_GetWindowFromID(window.id))
    return max(int(sdl.SDL_GetWindowDisplayIndex(handle)), 0)


def gpu_is_emulated() -> bool:
    """Return whether the renderer that was made last is OpenGL carried out by the processor."""
    if (sdl := _library()) is None:
        return False
    sdl.SDL_GL_GetCurrentContext.restype = sdl.SDL_GL_GetProcAddress.restype = ctypes.c_void_p
    address = sdl.SDL_GL_GetCurrentContext() and sdl.SDL_GL_GetProcAddress(b"glGetString")
    if not address:
        return False
    name = ctypes.CFUNCTYPE(ctypes.c_char_p, ctypes.c_uint)(address)(_GL_RENDERER) or b""
    return any(each in name.decode(errors="replace").lower() for each in _EMULATED_GPUS)


def _library() -> ctypes.CDLL | None:
    # Windows finds a loaded library by its name. Elsewhere, a module leads on to those it needs.
    try:
        sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
    except (OSError, AttributeError):
        return None
    return sdl if hasattr(sdl, "SDL_GetWindowFromID") else None
