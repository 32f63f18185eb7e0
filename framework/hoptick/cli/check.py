"""`hoptick check`: tests that a level runs the same way twice."""

import random
import sys

import click

from hoptick.app import App
from hoptick.app.checking import check_flow, check_levels
from hoptick.cli.group import current_game, game_option, hero_option, hoptick
from hoptick.input import Edit, InputQueue
from hoptick.input.devices import KEYBOARD
from hoptick.input.holds import feed, random_holds
from hoptick.launch import FAILED, on_stage
from hoptick.replay import Playthrough, Recording
from hoptick.replay.determinism import check_twice
from hoptick.replay.recording import MAX_TICKS
from hoptick.replay.run import read_demo
from hoptick.scheduler import Stage
from hoptick.world import World

_DEFAULT_SECONDS = 20
_TICKS_PER_MOVE = 5
_MOUSE_CONTROLS = (*["mouse left"] * 4, "mouse right", "wheel up", "wheel down")
_TICKS_PER_CONFIRM = 10


@hoptick.command(short_help="Report what would break replays.")
@click.argument("level", required=False)
@click.option(
    "--ticks", type=click.IntRange(1, MAX_TICKS), help="Give random input for this many ticks."
)
@hero_option
@game_option
def check(level: str | None, ticks: int | None, hero: str | None) -> None:
    """Run a level twice, on its demo or on random input, and report what would break replays.

    A game that has a flow is also launched, to find where the flow changes a level directly.
    """
    game = current_game()
    count = ticks or _DEFAULT_SECONDS * game.rate
    has_level = level is not None or bool(game.named_levels) or game.flow is None
    name, chosen = game.level(level) if has_level else ("the game", None)

    async def work(stage: Stage) -> list[str]:
        faults, inputs = [], None
        if chosen is not None:
            if chosen.demo is not None and ticks is None:
                inputs = read_demo(game, chosen)[1]
            else:
                run = Playthrough(stage, game, chosen, hero)
                for _ in feed(run.world.input, random_holds(game.actions, count), count):
                    _point_and_type(run.world, run.world.input)
                    run._advance(run.world.input._take())
                inputs = run.recording
            seed, carry = inputs.seed, inputs._carry_in(game)
            faults = check_twice(
                lambda: Playthrough(stage, game, chosen, hero, seed, carry=carry), inputs
            )
        if game.flow is not None:
            app = App(stage, game, level, hero, seed=inputs.seed if inputs else 0)
            faults += check_flow(app, lambda: _play(app, inputs, count))
            faults += check_levels(app)
        return list(dict.fromkeys(faults))

    faults = on_stage(work)
    click.echo("\n".join(faults) or f"{name} repeats exactly")
    if faults:
        sys.exit(FAILED)


def _play(app: App, first: Recording | None, count: int) -> None:
    """Play a launched game: `first` in its level, and then `count` ticks of random input.

    Outside a level, and in any menu, the player confirms whatever is offered.
    """
    snapshots = iter(()) if first is None else first.snapshots()
    holds, queue = random_holds(app.game.actions, count), InputQueue()
    random_input = feed(queue, holds, count)
    confirm = app.devices.bindings.controls("confirm", 0)[:1]
    while not app.over:
        run = app.run
        is_playing = run is not None and run is app._last_played
        is_playing = is_playing and app.menu is None and not (run and run.world.paused)
        is_first = run and first and not run._index and run.recording.level == first.level
        snapshot = next(snapshots, None) if is_playing and is_first else None
        if snapshot is None and next(random_input, None) is None:
            return
        if run is not None and is_playing:
            _point_and_type(run.world, queue)
            run._advance(snapshot or queue._take())
            run.world.live = True  # The flow saves as it would for a player, though in memory.
        elif app.ui.tick % _TICKS_PER_CONFIRM == 0:
            for control in confirm:
                app.change(KEYBOARD, control, 1.0)
                app.change(KEYBOARD, control, 0.0)
        app._step_ui()


def _point_and_type(world: World, queue: InputQueue) -> None:
    """Now and then, give random input to a level that waits for the mouse or for a line."""
    if world.tick % _TICKS_PER_MOVE:
        return
    chance, queue._lines = random.Random(world.tick), world.input._lines
    queue._type(chance.choice([Edit("text", "a"), Edit("key", "return")]))
    if world._mouse._is_used:
        queue.release("the mouse", click=True)
        if chance.random() < 0.5:
            queue.point(*(chance.uniform(0, side) for side in world.camera.view))
        queue._press_mouse(chance.choice(_MOUSE_CONTROLS), "the mouse")
        if chance.random() < 0.5:
            queue.point(*(chance.uniform(0, side) for side in world.camera.view))
