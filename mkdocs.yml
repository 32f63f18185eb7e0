site_name: hoptick
strict: true
use_directory_urls: false # So that the built site also works when it is opened as files.
exclude_docs: |
  /*.py
  __pycache__/
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections]
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - tables
  - toc: { permalink: true }
hooks: [docs/site_hooks.py]

nav:
  - Home: index.md
  - Tutorial:
      - Grow a jump: tutorial.md
      - From a level to a game: whole-games.md
      - Coming from another engine: coming-from.md
      - Gallery: gallery.md
  - Guides:
      - Scripting: scripting.md
      - Input: input.md
      - Physics: physics.md
      - Bullets: bullets.md
      - Rigid bodies: rigid-bodies.md
      - Stock moves: moves.md
      - Top-down games: top-down.md
      - Drawing: drawing.md
      - Sound and music: sound.md
      - Dialogue and cutscenes: dialogue.md
      - The camera: camera.md
      - Art files: art-files.md
      - Levels: levels.md
      - Rooms: rooms.md
      - Menus: menus.md
      - Saves: saves.md
      - Testing: testing.md
      - Solving: solving.md
      - Tools: tools.md
      - Shipping: shipping.md
      - Games in the browser: web.md
      - Embedding: embedding.md
  - Reference:
      - API reference: api.md
      - Commands: commands.md
      - Level files: level-files.md
  - Internals:
      - Architecture: architecture.md
      - Speed: speed.md
