"""`hoptick bundle`: choosing a game's files, building it with PyInstaller, and running it."""
