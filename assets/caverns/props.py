"""Lamps, treasures and furniture. `turn` goes once round in an animation."""

from math import cos, sin

from caverns.pixels import AQUA, BONE, GOLD, INK, PLUM, RED, ROSE, STEEL, WOOD, Picture, Ramp, pick
from caverns.rooms import Room

HEART = ".bb...bb. bdcb.bccb bdccbcccb bcccccccb .bcccccb. ..bcccb.. ...bcb... ....b...."
STILLS = ("crate", "gate", "plate", "sign", "heart", "heart_lost", "gale", "wings", "sword", "glow")


def fire(p: Picture, x: float, base: float, size: float, turn: float, ramp: Ramp = GOLD) -> None:
    """Draw a flame whose widest part is `size` px from its middle."""
    for color, scale in zip(ramp[1:], (1, 0.72, 0.42), strict=True):
        height = size * scale * (3.2 + 0.4 * sin(2 * turn))
        for row in range(round(height)):
            up = (row + 0.5) / height
            half = size * scale * sin(3.14 * up**0.55)
            middle = x + sin(turn - up * 4) * up * size * 0.4
            p.line(
                color,
                (middle - half, base - row),
                (max(middle - half, middle + half - 1), base - row),
            )


def torch(turn: float, *, lit: bool = True) -> Picture:
    p = Picture(16, 34)
    p.box(7, 15, 2, 19, WOOD[2])
    p.box(8, 15, 1, 19, WOOD[1])
    p.ball(8, 12, 4, 4, STEEL[1:])
    p.box(0, 0, 16, 12, "#00000000")
    p.box(6, 11, 4, 1, RED[3])
    p = p.outlined()
    if lit:
        fire(p, 8, 11, 3.2, turn)
    return p


def shrine(turn: float) -> Picture:
    p = Picture(28, 40)
    for left, top, width, height in (3, 36, 22, 4), (10, 26, 8, 10), (6, 24, 16, 3):
        p.box(left, top, width, height, STEEL[2])
        p.box(left, top, width, 1, STEEL[3])
        p.box(left + width - 2, top + 1, 2, height - 1, STEEL[1])
    p.box(7, 12, 14, 12, STEEL[2])
    p.box(9, 12, 10, 12, AQUA[0])
    p.polygon(STEEL[2], (1, 10), (8, 8), (13, 3), (14, 3), (19, 8), (26, 10), (23, 12), (4, 12))
    p.line(STEEL[3], (1, 10), (8, 8), (13, 3))
    p.box(13, 29, 2, 4, AQUA[2])
    fire(p, 14, 23, 3.2, turn, AQUA)
    return p.outlined()


def lamp(turn: float, *, lit: bool = True) -> Picture:
    p, brass = Picture(48, 72), (WOOD[1], *GOLD[:3])
    p.ball(24, 72, 17, 8, brass)
    p.box(21, 48, 6, 18, GOLD[0])
    p.box(22, 48, 2, 18, GOLD[1])
    p.ball(24, 56, 5.5, 3.5, brass)
    p.ball(24, 46, 13, 5, brass)
    p.ball(24, 30, 16, 17, (RED[1], GOLD[0]) if lit else (INK, *STEEL[:2]))
    if lit:
        fire(p, 24, 44, 9, turn)
    for half in 16, 7:
        p.draw.ellipse((24 - half, 13, 23 + half, 46), outline=GOLD[1])
    p.ball(24, 17, 13, 9, brass, floor=17)
    p.draw.ellipse((20, 2, 27, 9), outline=GOLD[2])
    return p.outlined()


def door(turn: float) -> Picture:
    p = Picture(32, 40)
    p.ball(16, 26, 14.5, 25, STEEL[1:])
    for n in range(5):
        p.ball(16, 28, 10.5 - 2 * n, 22 - 4 * n, (pick(AQUA, 0.2 + n / 8 + sin(turn + n) / 5),))
    return p.outlined()


def crystal(turn: float) -> Picture:
    p = Picture(20, 20)
    for x, tip_x, tip_y in (6, 2, 9), (13, 17, 7), (9, 9, 1):
        p.polygon(
            AQUA[1],
            (x - 2, 19),
            (tip_x - 2, tip_y + 3),
            (tip_x, tip_y),
            (tip_x + 2, tip_y + 3),
            (x + 2, 19),
        )
        p.line(AQUA[2], (x - 1, 19), (tip_x - 1, tip_y + 2), width=2)
        p.line(AQUA[0], (x + 2, 19), (tip_x + 2, tip_y + 4))
        up = (turn / 6.28 + x / 5) % 1
        p.box(x - 1 + (tip_x - x) * up, 17 + (tip_y - 16) * up, 1, 3, AQUA[3])
    return p.outlined()


def gem(turn: float) -> Picture:
    p, half, y = Picture(11, 14), 1 + 3 * abs(cos(turn / 2)), 6.5 + sin(turn)
    p.polygon(GOLD[1], (5, y - 4), (5 + half, y), (5, y + 4), (5 - half, y))
    p.polygon(GOLD[2], (5, y - 4), (5, y + 3), (5 - half, y))
    p.line(GOLD[3], (5, y - 4), (5 - half, y))
    return p.outlined(WOOD[0])


def spore(turn: float) -> Picture:
    p = Picture(12, 12)
    p.ball(6, 6, 4.4 + sin(turn) / 2, 4.4 - sin(turn) / 2, ROSE[1:])
    p.ball(6, 6, 2, 2, BONE[3:])
    return p.outlined(ROSE[0])


def flame_item(turn: float) -> Picture:
    p = Picture(18, 20)
    fire(p, 9, 18, 5, turn)
    return p.outlined(RED[1])


def still(name: str, _turn: float) -> Picture:
    """Draw one of the `STILLS`."""
    p = Picture(*{"crate": (16, 16), "gate": (16, 48), "glow": (96, 96)}.get(name, (18, 18)))
    match name:
        case "crate":
            p.box(1, 1, 14, 14, WOOD[3])
            p.box(3, 3, 10, 10, WOOD[1])
            p.line(WOOD[2], (3, 12), (12, 3), width=3)
            p.line(WOOD[2], (1, 14), (14, 14), (14, 1))
            for x, y in (1, 1), (13, 1), (1, 13), (13, 13):
                p.box(x, y, 2, 2, STEEL[3])
        case "gate":
            for x in 2, 7, 12:
                p.box(x, 0, 2, 47, STEEL[2])
                p.box(x, 0, 1, 48, STEEL[3])
            for y in 6, 22, 38:
                p.box(1, y, 14, 3, GOLD[0])
                p.box(1, y, 14, 1, GOLD[2])
        case "plate":
            p.box(1, 16, 16, 2, STEEL[2])
            p.box(3, 14, 12, 2, GOLD[2])
        case "sign":
            p.box(8, 10, 2, 8, WOOD[1])
            p.box(2, 3, 14, 9, WOOD[2])
            p.box(2, 3, 14, 1, WOOD[3])
            p.rows(4, 6, "aaa.aa.aaa .......... aa.aaaa.a.", {"a": WOOD[0]})
        case "heart" | "heart_lost":
            ramp = (RED[1], RED[2], ROSE[3]) if name == "heart" else (STEEL[1], STEEL[0], STEEL[0])
            p.rows(4, 5, HEART, dict(zip("bcd", ramp, strict=True)))
        case "gale":
            p.polygon(AQUA[2], (4, 13), (5, 7), (10, 2), (16, 1), (14, 8), (9, 12))
            p.polygon(AQUA[1], (4, 13), (16, 1), (14, 8), (9, 12))
            p.line(AQUA[3], (1, 16), (14, 3))
        case "wings":
            p.ball(12, 12, 3, 3.5, PLUM[1:])
            p.ball(13, 6, 4, 4.5, PLUM[2:])
            p.box(13, 5, 2, 2, GOLD[2])
            p = p.mirrored()
            p.box(8, 5, 2, 9, BONE[2])
        case "sword":
            p.line(STEEL[3], (5, 12), (15, 2), width=3)
            p.line(WOOD[2], (2, 15), (5, 12), width=2)
            p.line(GOLD[2], (3, 9), (8, 14), width=2)
        case "glow":
            for radius in range(48, 0, -1):
                p.ball(
                    48, 48, radius, radius, (f"#ffffff{round(255 * (1 - radius / 48) ** 2):02x}",)
                )
            return p
    return p.outlined()


def chart(room: Room, _turn: float) -> Picture:
    """Draw a room for the map screen, with one pixel for each tile."""
    p = Picture(room.width, room.height)
    colors = {"#": PLUM[0], "%": WOOD[2], "=": WOOD[1], "^": ROSE[1], "S": AQUA[2], "L": GOLD[2]}
    for x, y in room.cells():
        p.dot(x, y, colors.get(room.at(x, y), STEEL[2]))
    return p
