"""The hero, the keeper and the enemies. All face right. `turn` goes once round in an animation."""

from math import cos, sin, tau

from caverns.pixels import AQUA, BONE, GOLD, INK, PLUM, RED, ROSE, STEEL, WOOD, Picture

HOOD = """
    cc..........
    bccc........
    .bccddcc....
    ..bcdccccc..
    ..bccccccdc.
    .bbccaaaaac.
    .bccaswwwwa.
    .bccawkwwkw.
    .bbcawkwwkw.
    ..bbaspwwws.
    ...bbassss..
"""
HERO_COLORS = dict(zip("abcdswkp", (*RED, BONE[1], BONE[2], INK, ROSE[3]), strict=True))
SKIN = ("#4c7868", "#7cac80", "#b4d49c", "#e4f0c0")


def hero(pose: str, turn: float) -> Picture:
    """Draw the lamplighter, with its feet in the middle of the bottom edge."""
    p, frame = Picture(64, 36), round(turn / tau * 5)
    lean = {"run": 1, "dash": 4, "hurt": -2, "slash": (-1, 2, 3, 2, 1)[frame % 5]}.get(pose, 0)
    bob = {"idle": sin(turn) > 0.1, "run": -(sin(2 * turn) > 0), "dash": 3, "slash": 1}.get(pose, 0)
    wind = {"run": 0.8, "dash": 1.3, "slash": 0.6, "jump": 0.4, "fall": 0.5}.get(pose, 0.25)
    droop = {"run": 0.15, "dash": 0, "fall": -0.7, "hurt": -0.5}.get(pose, 0.75)
    neck_x, neck_y = 32 + lean, 24 + bob
    for n in range(9):
        wave = sin(turn * (2 if pose == "run" else 1) - n * 0.8) * n / 7
        x, y = neck_x - 4 - n * (wind + 0.2), neck_y + n * droop + wave
        p.box(x, y, 2, 2, GOLD[2 if n < 6 else 1])
    stances: dict[str, list[tuple[float, float]]] = {
        "run": [(4 * cos(turn + k), -max(0, -3 * sin(turn + k))) for k in (tau / 2, 0)],
        "jump": [(-3, 0), (2, -3)],
        "fall": [(-2, -2), (3, -1)],
        "dash": [(-7, -2), (-3, -1)],
        "hurt": [(1, -1), (5, -3)],
        "slash": [(-4, 0), (4, 0)],
    }
    feet = stances.get(pose, [(-2, 0), (2, 0)])
    for (x, y), shade in zip(feet, (1, 2), strict=True):
        p.line(STEEL[shade - 1], (31 + x / 3, 30), (31 + x, 33 + y), width=2)
        p.box(30 + x, 33 + y, 3, 2, WOOD[shade + 1])
    flare, hem = 3 * wind, 30 - (pose == "fall")
    p.polygon(RED[1], (neck_x - 4, neck_y), (neck_x + 2, neck_y), (36, hem), (27 - flare, hem))
    p.polygon(RED[2], (neck_x - 1, neck_y), (neck_x + 2, neck_y), (35, hem - 1), (30, hem - 1))
    p.line(RED[0], (27 - flare, hem), (36, hem))
    p.rows(neck_x - 7, neck_y - 11, HOOD, HERO_COLORS)
    p.box(neck_x - 4, neck_y, 8, 1, GOLD[2])
    p.box(neck_x - 4, neck_y + 1, 6, 1, GOLD[1])
    if pose == "hurt":
        p.box(neck_x - 2, neck_y - 4, 6, 1, BONE[2])
    if pose == "slash":
        return slash(p, frame, neck_x + 2, neck_y + 2)
    colors = {"s": STEEL[2], "g": GOLD[2], "w": GOLD[3], "h": BONE[2]}
    p.rows(neck_x + 4 + (pose == "run") * sin(turn), neck_y + 1, "hs. sss gwg gwg sss", colors)
    return p.outlined()


def slash(p: Picture, frame: int, x: float, y: float) -> Picture:
    """Add the sword to the hero, and on the frames that hit, the arc that it leaves."""
    angle = (-2.0, -0.1, 0.45, 0.55, 0.6)[frame]
    dx, dy = cos(angle), sin(angle)
    p.line(STEEL[3], (x + 2 * dx, y + 2 * dy), (x + 14 * dx, y + 14 * dy), width=2)
    p.line(
        GOLD[2],
        (x + 3 * dx - 2 * dy, y + 3 * dy + 2 * dx),
        (x + 3 * dx + 2 * dy, y + 3 * dy - 2 * dx),
    )
    p.box(x, y - 1, 2, 2, BONE[2])
    p = p.outlined()
    if 1 <= frame <= 3:
        start, end, thick = ((-1.6, 0.5, 9), (-0.9, 0.9, 7), (0.1, 1.0, 2))[frame - 1]
        for color, part in (AQUA[2], 1), (BONE[3], 0.6):
            outer, inner = [], []
            for n in range(17):
                a, cut = (
                    start + (end - start) * n / 16,
                    thick * part * sin((n / 16) ** 1.6 * tau / 2),
                )
                outer.append((36 + 26 * cos(a), 22 + 15 * sin(a)))
                inner.append((36 + (26 - cut) * cos(a), 22 + (15 - cut / 2) * sin(a)))
            p.polygon(color, *outer, *reversed(inner))
    return p


def spiral(p: Picture, x: float, y: float, radius: float) -> None:
    p.ball(x, y, radius, radius, (WOOD[1], *GOLD[:3]))
    turns = [(n * 0.25, radius * n / 58) for n in range(56)]
    p.line(WOOD[0], *((x + r * cos(a), y + r * sin(a)) for a, r in turns))


def keeper(turn: float) -> Picture:
    """Draw Old Morrow, a snail with a candle on his shell. He looks left, to greet the hero."""
    p, sway = Picture(44, 40), sin(turn)
    p.ball(24, 39, 18, 5, SKIN, floor=39)
    p.ball(11, 30 + sway / 2, 5.5, 10, SKIN, floor=39)
    spiral(p, 27, 24, 11.5)
    for x in 7 + sway, 13 + sway / 2:
        p.line(SKIN[1], (x, 16), (x / 2 + 5.5, 23), width=2)
        p.ball(x, 15, 2.6, 2.6, BONE[1:])
        p.box(x - 1, 14, 1, 2, INK)
    p.ball(8, 31 + sway / 2, 3.5, 4.5, BONE[1:])
    p.line(INK, (7, 28 + sway / 2), (9, 28 + sway / 2))
    p.box(26, 8, 3, 6, BONE[2])
    p = p.outlined()
    p.ball(27.5 + sway / 2, 4.5, 1.6, 3, GOLD[1:])
    return p


def keeper_face(turn: float) -> Picture:
    p = Picture(40, 40)
    spiral(p, 35, 30, 15)
    p.ball(17, 32, 12, 16, SKIN)
    for x, y in (9, 8), (23, 7):
        p.line(SKIN[1], (x, y), (x / 2 + 8, 20), width=3)
        p.ball(x, y + 1, 5, 5, BONE[1:])
        p.box(x - 1, y, 3, 4, INK)
        p.dot(x - 1, y, BONE[3])
        p.ball(x, y, 5.5, 4.5, SKIN, floor=y - 1)
    p.ball(16, 37, 8, 9, BONE[1:])
    p.ball(16, 30, 3, 1 + abs(sin(turn / 2)) * 2, (INK,))
    for x in 11, 21:
        p.ball(x, 27, 5.5, 2.5, BONE[1:])
    return p.outlined()


def beetle(turn: float) -> Picture:
    """Draw a beetle from the front. It walks sideways, like a crab."""
    p = Picture(24, 17)
    for n, x in enumerate((6, 9, 14, 17)):
        p.line(STEEL[3], (x, 11), (x + (x - 11.5) / 2, 15 - max(0, 2 * sin(turn + n * tau / 2))))
    p.ball(12, 11 - (sin(2 * turn + 1) > 0) / 2, 9, 8, ROSE, floor=12)
    p.ball(12, 11, 5, 3.5, STEEL[:2])
    for x in 9, 13:
        p.box(x, 10, 2, 2, GOLD[3])
    for x in 7, 16:
        p.line(BONE[2], (x, 6), (x + (x - 11.5) / 3, 2))
    return p.outlined()


def bat(turn: float) -> Picture:
    p, lift = Picture(30, 22), 6 * sin(turn)
    tip, elbow = (28 - abs(lift) / 3, 10 - lift * 1.2), (22, 7 - lift / 2)
    p.polygon(ROSE[1], (17, 9), elbow, tip, (24, 12 - lift / 2), (21, 14 - lift / 3), (17, 13))
    p.line(ROSE[2], (17, 9), elbow, tip)
    p.polygon(PLUM[3], (16, 8), (18, 4), (18, 9))
    p = p.mirrored()
    p.ball(15, 11, 4.5, 4.5, PLUM[1:])
    for x in 12, 16:
        p.box(x, 10, 2, 2, GOLD[3])
        p.dot(x + 0.6, 14, BONE[3])
    return p.outlined()


def puffcap(turn: float, *, swollen: bool = False) -> Picture:
    p, swell = Picture(26, 24), 2 + sin(turn) / 2 if swollen else sin(turn) / 2
    p.ball(13, 19, 4.5, 6, BONE[:3], floor=23)
    p.ball(13, 14, 8.5 + swell, 8 + swell, GOLD[:3] if swollen else ROSE, floor=15)
    for x, y, size in (9, 11, 1.6), (14, 8.5, 1.4), (17.5, 12, 1.6):
        p.ball(x, y - swell / 2, size, size, BONE[2:])
    for x in 11, 15:
        p.box(x, 17, 1, 2, INK)
    p.box(13, 20, 1, 1 + swollen, INK)
    return p.outlined()


def moth(turn: float, *, resting: bool = False) -> Picture:
    """Draw the boss from the front. The stolen flame shows through its belly."""
    p = Picture(96, 68)
    lift = -0.45 + 0.05 * sin(turn) if resting else 0.25 + 0.5 * sin(turn)
    span = 0.85 if resting else 0.85 + 0.15 * cos(turn)

    def wing(x: float, y: float, size: float, color: str, tilt: float) -> None:
        """Draw an oval on the right wing, turned about the shoulder."""
        points = []
        for n in range(28):
            a = n * tau / 28
            ripple = 1 + 0.05 * cos(7 * a)
            u, v = (
                (x + size * cos(a) * ripple) * span,
                y + size * 0.58 * sin(a) * (1 + 0.3 * cos(a)),
            )
            points.append((50 + u * cos(tilt) + v * sin(tilt), 34 - u * sin(tilt) + v * cos(tilt)))
        p.polygon(color, *points)

    x: float
    size: float
    low = lift * 0.4 - 0.6
    for x, size, color in (
        (15, 15, PLUM[3]),
        (14, 13.5, PLUM[1]),
        (20, 5, ROSE[1]),
        (20, 2, GOLD[2]),
    ):
        wing(x, 3, size, color, low)
    rings = (22, 22.5, INK), (22, 21.5, BONE[1]), (20.5, 20, PLUM[2]), (14, 14, PLUM[1])
    for x, size, color in (
        *rings,
        (29, 9, PLUM[0]),
        (29, 7, ROSE[2]),
        (29, 4.5, GOLD[2]),
        (29, 2, INK),
    ):
        wing(x, -2, size, color, lift)
    feeler = [(50 + n * 1.3, 21 - n * 2.1 + n * n * (0.2 if resting else 0.08)) for n in range(9)]
    p.line(BONE[1], *feeler)
    for x, y in feeler[2:]:
        p.line(BONE[2], (x, y), (x + 1, y + 2))
    p = p.mirrored().outlined()
    body = Picture(96, 68)
    body.ball(48, 43, 7.5, 11, GOLD)
    for y in 41, 45, 49:
        body.line(PLUM[1], (42 + (y > 46), y), (47, y + 1), (53 - (y > 46), y))
    for x, y in (41, 32), (55, 32), (44, 35), (52, 35), (48, 36):
        body.ball(x, y, 4.5, 4.5, BONE[:3])
    body.ball(48, 26, 7.5, 6.5, PLUM)
    for x in 44, 52:
        body.ball(x, 27, 2.8, 1 if resting else 3, ROSE[1:])
    p.paste(body.outlined())
    return p


def moth_face(turn: float) -> Picture:
    p = Picture(40, 40)
    for n in range(8):
        x, y = 23 + n * 1.6, 13 - n * 2.3 + n * n * 0.12 + sin(turn) * n / 8
        p.line(BONE[2], (x, y), (x + 2, y + 3), width=2)
    for x, y in (35, 30), (29, 35), (22, 37):
        p.ball(x, y, 7, 7, BONE[:3])
    p = p.mirrored()
    p.ball(20, 22, 13, 11.5, PLUM)
    for x in 13, 27:
        p.ball(x, 23, 5, 5.5, ROSE[1:])
    p.polygon(PLUM[1], (7, 16), (20, 22), (33, 16), (20, 15))
    p.ball(20, 30, 2.5, 1 + abs(sin(turn / 2)) * 1.5, GOLD[2:])
    return p.outlined()
