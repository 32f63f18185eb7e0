"""Drag cards onto the table, click one to turn it over, and click your name to change it."""

from hoptick import (
    Entity,
    Game,
    Group,
    Level,
    Panel,
    Property,
    Rectangle,
    Text,
    World,
    ease,
    play,
    tween,
)

WIDTH, HEIGHT = 104, 148
INK, RED, GOLD, PAPER, FELT = "#232946", "#d7263d", "#ffd166", "#fffdf6", "#17614a"
RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]


class Slot(Entity):
    look = Rectangle(WIDTH + 16, HEIGHT + 16, "#12503d", 14, "#5fae91")

    async def glow(self) -> None:
        async for _ in (hovered := self.world.mouse.over(self)):
            with self.look.override(outline=GOLD):
                await (~hovered)

    behaviours = (glow,)


class Card(Entity):
    face_up = Property(True)

    def __init__(self, rank: str, suit: str, place: int) -> None:
        color = RED if suit in "♥♦" else INK
        self.home = {"x": 480 + 78 * place, "y": 404 + 4 * place * place, "angle": 6 * place}
        self.slot: Slot | None = None
        pattern = Rectangle(WIDTH - 16, HEIGHT - 16, "#3d5a98", 6)
        back = Group(pattern, Text("★", 48, GOLD), visible=False)
        self.look = Group(
            Rectangle(WIDTH, HEIGHT, "black", 10, x=2, y=4, alpha=0.25),
            Rectangle(WIDTH, HEIGHT, PAPER, 10, INK),
            Text(rank, 24, color, x=-30, y=-51),
            Text(rank, 24, color, x=30, y=51, angle=180),
            Text(suit, 60, color),
            back,
        )

    async def settle(self) -> None:
        """Glide to its slot, or back into the hand."""
        x, y, angle = (self.slot.x, self.slot.y, 0) if self.slot else self.home.values()
        self.start(tween(self.look, 0.25, ease.decelerate, angle=angle), "tilt")
        await tween(self, 0.25, ease.decelerate, x=x, y=y)

    async def light_up(self) -> None:
        async for _ in (hovered := self.world.mouse.over(self)):
            with self.look.children[1].override(outline=GOLD, outline_width=5):
                await (~hovered)

    async def turn_over(self) -> None:
        async for _ in self.world.mouse.click(self):
            await tween(self.look, 0.1, scale_x=0)
            self.face_up.value = not self.face_up
            self.look.children[-1].visible = not self.face_up
            await tween(self.look, 0.1, scale_x=1)

    async def follow_drags(self) -> None:
        mouse = self.world.mouse
        self.start(self.settle(), "settle")
        async for drag in mouse.drag(self):
            self.stop("settle")
            self.stop("tilt")
            self.slot = None
            with self.look.override(layer=1):
                async for x, y in drag:
                    tilt = max(-30, min(30, 1.5 * (x - self.x)))
                    self.look.angle += (tilt - self.look.angle) / 4
                    self.x, self.y = x, y
            self.slot = next(filter(mouse.over, self.world.find_all(Slot)), None)
            self.start(self.settle(), "settle")

    behaviours = (light_up, turn_over, follow_drags)


class NameTag(Entity):
    name = Property("Player")
    label = Panel("Player", 28, GOLD, min_size=(300, 0), background="#0d3b2d")

    async def rename(self) -> None:
        async for _ in self.world.mouse.click(self):
            with self.label.override(border=GOLD, color="white"):
                typed = await self.world.read_line(self.label, limit=16)
            self.name.value = self.label.text = (typed or "").strip() or self.name.value

    behaviours = (rename,)


def deal(world: World) -> None:
    world.scene.background = FELT
    hint = "Drag a card to the table. Click it to turn it over. Click your name to change it."
    world.show(Text(hint, 17, "#a8dcc6", x=480, y=96))
    world.spawn(NameTag, (480, 46))
    for x in 330, 480, 630:
        world.spawn(Slot, (x, 215))
    deck = [(rank, suit) for rank in RANKS for suit in "♠♥♦♣"]
    world.random.shuffle(deck)
    for place, (rank, suit) in enumerate(deck[:7], -3):
        world.spawn(Card(rank, suit, place), (480, 640))


game = Game(Level(setup=deal), title="Cards")
if __name__ == "__main__":
    play(game)
