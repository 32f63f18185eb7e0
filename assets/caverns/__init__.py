"""The sources of the adventure's rooms, pictures and sounds. `make_caverns.py` builds them."""
