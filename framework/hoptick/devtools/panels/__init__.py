"""What the developer tools draw over the game."""
