"""The entities that give a level its rules: where a hero starts and dies, and where it finishes."""
