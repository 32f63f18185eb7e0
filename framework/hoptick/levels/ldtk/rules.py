"""Running LDtk's auto-layer rules again, for the cells round one whose IntGrid value has changed.

A cell keeps the editor's own tiles for each rule that matches there as it did before. So an edit
that is undone leaves no trace, and nothing changes that the edit does not reach.
"""

import logging
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import NamedTuple

import msgspec

from hoptick.levels.ldtk import schema
from hoptick.levels.model import Tile

Cell = tuple[int, int]

_ANYTHING = 1_000_001  # in a pattern, any value but the empty one
_GROUP_STEP = 1000  # A pattern names a group of values by this times one more than its uid.
_LARGEST_STAMP = 64  # in cells
_NOISE_REACH = 2  # A rule with Perlin noise applies this many cells from where the editor used it.


class Placed(NamedTuple):
    """A tile that a rule has put down."""

    rule: int
    """The rule's uid."""
    cell: Cell
    """The cell that it lies in. For a stamp, that need not be the cell that the rule matched."""
    tile: Tile


class Rules:
    """The rules of one layer in one level. Nothing is worked out until a tile is changed."""

    def __init__(
        self,
        level: schema.Level,
        layer: schema.Layer,
        defs: schema.Defs,
        tileset: schema.TilesetDef,
        place: Callable[[schema.Tile, int], tuple[Cell, Tile]],
    ) -> None:
        """`place` gives the cell and the picture of a tile's record, with a drawing order."""
        self._level, self._layer, self._tileset, self._place = level, layer, tileset, place
        definitions = {each.uid: each for each in defs.layers}
        layers = {each.layer_def_uid: each for each in level.layer_instances or ()}
        self._definition = own = definitions[layer.layer_def_uid]
        source = layer.layer_def_uid if layer.kind == "IntGrid" else own.auto_source_layer_def_uid
        self._source = layers.get(-1 if source is None else source, layer)
        self._values = definitions.get(self._source.layer_def_uid, own).int_grid_values
        self._cover = layers.get(own.auto_tiles_killed_by_other_layer_uid or -1)

    @cached_property
    def _rules(self) -> list[schema.Rule]:
        """The rules that apply in this level, in the order in which they are tried."""
        try:
            records = self._definition.auto_rule_groups
            groups = msgspec.convert(records, list[schema.RuleGroup], strict=False)
        except msgspec.ValidationError as error:
            logging.getLogger("hoptick").warning(
                "level %r: layer %r is not repainted, since its rules cannot be read: %s",
                self._level.identifier,
                self._layer.name,
                error,
            )
            return []  # The level has loaded and plays, so only its picture is left as it is.
        return [
            rule
            for group in filter(self._applies, groups)
            for rule in group.rules
            if rule.active and rule.choices and len(rule.pattern) == rule.size**2
        ]

    def _applies(self, group: schema.RuleGroup) -> bool:
        if wanted := group.required_biome_values:
            uid = self._definition.biome_field_uid
            found = next((f.content for f in self._level.field_instances if f.def_uid == uid), None)
            has = [each in (found if isinstance(found, list) else [found]) for each in wanted]
            return all(has) if group.biome_requirement_mode else any(has)
        return group.uid in self._layer.optional_rules if group.is_optional else group.active

    @cached_property
    def _ranks(self) -> dict[int, int]:
        """Each rule's place in drawing order, in which the last to be tried comes first."""
        return {rule.uid: rank for rank, rule in enumerate(reversed(self._rules))}

    @cached_property
    def _used_ranks(self) -> list[int]:
        made = (each.d for each in self._layer.auto_layer_tiles)
        return sorted(self._ranks.get(each[0], 0) for each in made if each)

    @cached_property
    def _by_editor(self) -> dict[Cell, list[Placed]]:
        """What the editor put down, by the cell at which its rule matched."""
        found = defaultdict(list)
        for order, record in enumerate(self._layer.auto_layer_tiles):
            if len(record.d) == 2 and self._layer.columns:
                row, column = divmod(record.d[1], self._layer.columns)
                found[column, row].append(Placed(record.d[0], *self._place(record, order)))
        return dict(found)

    @cached_property
    def _covered(self) -> set[Cell]:
        tiles, side = self._cover.grid_tiles if self._cover else (), self._layer.cell
        return {(each.px[0] // side, each.px[1] // side) for each in tiles}

    @cached_property
    def _groups(self) -> dict[int, int]:
        return {each.value or 0: (each.group_uid + 1) * _GROUP_STEP for each in self._values}

    @cached_property
    def _checks(self) -> dict[int, list[tuple[int, list[tuple[int, int, int]]]]]:
        """For each rule and each of its flips, the steps to the cells that it tests, and how."""

        def checks(rule: schema.Rule, flip: int) -> list[tuple[int, int, int]]:
            across, down, half = -1 if flip & 1 else 1, -1 if flip & 2 else 1, rule.size // 2
            steps = product(range(-half, rule.size - half), repeat=2)
            tests = sorted(zip(steps, rule.pattern, strict=True), key=lambda it: it[0] != (0, 0))
            return [(x * across, y * down, wanted) for (y, x), wanted in tests if wanted]

        return {
            rule.uid: [
                (flip, checks(rule, flip))
                for flip in range(4)
                if (rule.flip_x or not flip & 1) and (rule.flip_y or not flip & 2)
            ]
            for rule in self._rules
        }

    @cached_property
    def stamp_reach(self) -> int:
        """The most cells by which a tile can lie from the cell at which its rule matched."""

        def reach(rule: schema.Rule) -> int:
            spots = [[divmod(n, self._tileset.columns) for n in it] for it in rule.choices]
            size: int = max(max(axis) - min(axis) for it in spots for axis in zip(*it, strict=True))
            return size + -(-rule.greatest_shift // self._layer.cell)

        return min(max(map(reach, self._rules), default=0), _LARGEST_STAMP)

    @cached_property
    def _looking(self) -> dict[Cell, list[schema.Rule]]:
        """The rules that test the cell at each step from their own."""
        found = defaultdict(list)
        for rule in self._rules:
            for step in {each[:2] for _, checks in self._checks[rule.uid] for each in checks}:
                found[step].append(rule)
        return dict(sorted(found.items()))

    def change(self, edits: dict[Cell, int], changed: Cell, value: int) -> list[Cell]:
        """Put a value in `edits`, and return the cells at which some rule now matches otherwise."""

        def matches() -> list[list[list[int]]]:
            return [[self._flips(rule, cell, edits) for rule in rules] for cell, rules in near]

        near = [
            ((x, y), rules)
            for (dx, dy), rules in self._looking.items()
            if 0 <= (x := changed[0] - dx) < self._layer.columns
            and 0 <= (y := changed[1] - dy) < self._layer.rows
        ]
        before = matches()
        edits[changed] = value
        return [it[0] for it, old, new in zip(near, before, matches(), strict=True) if old != new]

    def editors_tiles(self, cell: Cell) -> list[Placed]:
        return self._by_editor.get(cell, [])

    def stacked(self, tiles: list[Placed]) -> tuple[Tile, ...]:
        """Return the tiles that lie in one cell, the lowest first."""
        ordered = sorted(tiles, key=lambda each: (self._ranks.get(each.rule, 0), each.tile.order))
        return tuple(each.tile for each in ordered)

    def tiles_for(self, cell: Cell, edits: Mapping[Cell, int]) -> list[Placed]:
        """Return what the rules put down for one cell, with some values of the IntGrid replaced."""
        placed: list[Placed] = []
        is_as_before = True
        for rule in self._rules if cell not in self._covered else ():
            flips, before = self._flips(rule, cell, edits), self._flips(rule, cell, {})
            own = [each for each in self.editors_tiles(cell) if each.rule == rule.uid]
            if flips != before or not (own or is_as_before):
                lucky = flips and (own or self._is_lucky(rule, cell))
                new = [each for flip in flips for each in self._put(rule, cell, flip) if lucky]
                is_as_before, own = is_as_before and not (own or new), new
            placed += own
            if own and (rule.break_on_match or self._hides(rule, own)):
                break
        return self.editors_tiles(cell) if is_as_before else placed

    def _flips(self, rule: schema.Rule, cell: Cell, edits: Mapping[Cell, int]) -> list[int]:
        """Return the flips of a rule's pattern that match at a cell."""
        x, y = cell
        across = x + y // rule.y_modulo % 2 if rule.checker == "Horizontal" else x - rule.x_offset
        down = y + x // rule.x_modulo % 2 if rule.checker == "Vertical" else y - rule.y_offset
        if across % rule.x_modulo or down % rule.y_modulo:
            return []
        found = []
        values, columns, rows = self._source.int_grid_csv, self._source.columns, self._source.rows
        for flip, checks in self._checks[rule.uid]:
            for dx, dy, wanted in checks:
                value = rule.out_of_bounds_value
                if values and 0 <= x + dx < columns and 0 <= y + dy < rows:
                    value = edits.get((x + dx, y + dy), values[(y + dy) * columns + x + dx])
                if value is None:
                    break
                names = (value, _ANYTHING, self._groups.get(value)) if value else ()
                if (abs(wanted) in names) != (wanted > 0):
                    break
            else:
                found.append(flip)
        return found[:1] if rule.break_on_match else found

    def _is_lucky(self, rule: schema.Rule, cell: Cell) -> bool:
        if self._random(rule, cell, 100) >= rule.chance * 100:
            return False
        steps = product(range(-_NOISE_REACH, _NOISE_REACH + 1), repeat=2)
        near = (self.editors_tiles((cell[0] + dx, cell[1] + dy)) for dx, dy in steps)
        used = (each.rule for tiles in near for each in tiles)
        return not rule.perlin_active or rule.uid in used

    def _random(self, rule: schema.Rule, cell: Cell, count: int, salt: int = 0) -> int:
        """Return the number below `count` that the editor draws, with JavaScript's arithmetic."""
        mixed = _int32(
            self._layer.seed + rule.uid + salt + cell[0] * 374761393 + cell[1] * 668265263
        )
        mixed = _int32(int(float(mixed ^ mixed >> 13) * 1274126177))
        return (mixed ^ mixed >> 16) % count

    def _hides(self, rule: schema.Rule, tiles: list[Placed]) -> bool:
        """Return whether tiles are opaque and unshifted, so that later rules are not tried."""
        pixels = self._tileset.cached_pixel_data
        opaque = str(pixels.get("opaqueTiles")) if isinstance(pixels, dict) else ""
        numbers = (it.tile.art.id for it in tiles if rule.alpha >= 1 and not rule.greatest_shift)
        return any(opaque[number : number + 1] == "1" for number in numbers)

    def _put(self, rule: schema.Rule, cell: Cell, flip: int) -> Iterator[Placed]:
        numbers = rule.choices[self._random(rule, cell, len(rule.choices), flip)]
        tileset, side = self._tileset, self._layer.cell
        step = tileset.tile_grid_size + tileset.spacing
        spots = [divmod(number, tileset.columns)[::-1] for number in numbers]
        offsets, pivot = (rule.tile_x_offset, rule.tile_y_offset), (rule.pivot_x, rule.pivot_y)
        order = bisect_left(self._used_ranks, self._ranks[rule.uid])
        for spot in spots:
            px = []
            for axis, (least, most) in enumerate(rule.scatter):
                first, last = (end(each[axis] for each in spots) for end in (min, max))
                shift = int((spot[axis] - first - pivot[axis] * (last - first)) * side)
                scatter = self._random(rule, cell, max(most - least, 0) + 1, flip + axis) + least
                way = -1 if flip >> axis & 1 else 1
                px.append(cell[axis] * side + way * (shift + offsets[axis] + scatter))
            source = tileset.padding + spot[0] * step, tileset.padding + spot[1] * step
            record = schema.Tile((px[0], px[1]), source, flip, rule.alpha)
            yield Placed(rule.uid, *self._place(record, order))


def _int32(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31
