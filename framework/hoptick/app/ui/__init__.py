"""Menus, fades and notices."""
