"""Key hints: text on screen that names the keys that the player has bound."""

import string
from collections.abc import Callable, Mapping

from hoptick.errors import MistakeError, unknown
from hoptick.input import Bindings
from hoptick.input.labels import KeyLabels
from hoptick.input.names import CONTROLS
from hoptick.scheduler import running
from hoptick.world import World


class MenuWorld(World):
    """The world of an app's flow and menus. It is not recorded, so it may read key hints."""


def key_hint(
    world: World, template: str, *, player: int = 0, labels: Mapping[str, str] | None = None
) -> Callable[[], str]:
    """Make words for a `Text`, a `Panel` or a menu, with a key in place of each `{action}`.

        world.show(Text(key_hint(world, "Press {jump} to jump"), x=200, y=100))

    The key is the first that the `player` has for the action, as it is labelled on their
    keyboard, or the first button if they last pressed one on a pad. It is looked up each time the
    words are drawn, so it follows a rebinding. `labels` gives your own words for some keys, such
    as `{"left": "←"}`.

    Raises `GameError` for an unknown action or key. The words differ from player to player, so a
    level's behaviour that calls the result raises it too: its run would not replay.
    """
    defaults, own = KeyLabels(Bindings(world.game.keys)), dict(labels or {})
    try:
        parts = list(string.Formatter().parse(template))
    except ValueError as error:
        raise MistakeError(f"key_hint cannot read {template!r}: {error}; double a brace") from None
    actions = [defaults.bindings._check(name) for _, name, _, _ in parts if name is not None]
    for control in own:
        if control not in CONTROLS:
            raise unknown("key or button", control, sorted(CONTROLS))

    def label(action: str) -> str:
        known = world.input.labels or defaults
        control = known.main_control(action, player)
        return "(no key)" if control is None else own.get(control) or known.label(control)

    def words() -> str:
        if world._mouse._is_picking:  # What a click hits must not depend on the keyboard.
            return template
        fiber = running()
        if fiber and fiber.scheduler is world._scheduler and not isinstance(world, MenuWorld):
            raise MistakeError(
                "a level cannot read the names of the player's keys, or it would not replay: "
                "give the hint to a Text as it is, as in `Text(key_hint(world, ...))`"
            )
        return template.format_map({action: label(action) for action in actions})

    vars(words)["_template"] = template  # `say` times a page by this.
    return words
