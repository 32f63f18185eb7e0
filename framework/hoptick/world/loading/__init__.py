"""Turning a map into terrain, pictures and entities.

1. `classify` decides what each tile and object stands for, from the `legend` and the usual `names`.
   For a map made for another game, `guessing` fills in what those leave open.
2. `build` adds the colliders to a world, and has `layers` show the pictures.
3. `spawning` turns map objects into entities. Their properties become `arguments`.
4. For a map made for another game, `playable` adds side walls and a start point.
"""
