"""Build two fonts: ``python assets/make_font.py``.

fonts/round.ttf is the game's rounded bold face. The framework's symbols.ttf has the suits, arrows
and other signs that stand in wherever a text's own font lacks them.

Needs ``pip install fonttools shapely``; the game itself needs neither.

Each glyph is the path of a round pen, in SVG path syntax, in hundredths of an em with y upward.
The pen's centre runs along 0 on the baseline, 40 on small letters and 58 on capitals.
"""

import unicodedata
from pathlib import Path
from typing import Any

import shapely  # type: ignore[import-not-found, import-untyped, unused-ignore]
from fontTools import fontBuilder, svgLib  # type: ignore[import-not-found, import-untyped, unused-ignore]
from fontTools.misc import bezierTools  # type: ignore[import-not-found, import-untyped, unused-ignore]
from fontTools.pens import recordingPen, ttGlyphPen  # type: ignore[import-not-found, import-untyped, unused-ignore]

TARGET = Path(__file__).parent / "hoptick_assets" / "fonts" / "round.ttf"
SYMBOLS_TARGET = Path(__file__).parents[1] / "framework/hoptick/rendering/symbols.ttf"
SCALE = 10  # font units to a drawing unit
PEN = 6.2  # radius, as are the next two
THIN_PEN = 4.4
DOT = 7.6
BEARING = 5.6
SPACE_WIDTH = 27
DIGIT_WIDTH = 57
ASCENT, DESCENT = 96, -26
CURVE_STEPS = 16
FIXED_DATE = 3_800_000_000  # seconds since 1904, so that every build gives the same bytes


def oval(x: float, y: float, rx: float, ry: float) -> str:
    return f"M{x - rx} {y}a{rx} {ry} 0 0 0 {2 * rx} 0a{rx} {ry} 0 0 0 {-2 * rx} 0"


def dot(x: float, y: float) -> str:
    return f"M{x} {y}h0"


DOTLESS_I = "\N{LATIN SMALL LETTER DOTLESS I}"
BOWL = oval(18.5, 20, 18.5, 20.5)
RING = oval(26, 29, 26, 29.5)
ARCH = "M0 22C0 46 34 47 34 24V0"
LOBE = "M0 0V58H17C43 58 43 24 17 24H0"
# fmt: off
STROKES = {
    "a": BOWL + "M37 40V0", "b": BOWL + "M0 62V0", "c": "M31 35C20 46 0 40 0 20S20 -6 31 5",
    "d": BOWL + "M37 62V0", "e": "M1 20.5H36C36 47 0 47 0 20C0 -2 22 -4 32 4",
    "f": "M9 0V47Q9 65 25 61M0 39H23", "g": BOWL + "M37 40V1C37 -22 14 -22 4 -15",
    "h": "M0 62V0" + ARCH, DOTLESS_I: "M0 0V40", "i": "M0 0V39" + dot(0, 60),
    "j": "M8 39V-6Q8 -19 -3 -19" + dot(8, 60), "k": "M0 62V0M28 40L1 17M12 25L30 0",
    "l": "M0 62V11Q0 0 9 0", "m": "M0 40V0M0 24C0 46 28 46 28 25V0M28 25C28 46 56 46 56 25V0",
    "n": "M0 40V0" + ARCH, "o": oval(19.5, 20, 19.5, 20.5), "p": BOWL + "M0 40V-19",
    "q": BOWL + "M37 40V-19", "r": "M0 40V0M0 20Q2 42 22 40",
    "s": "M27 37C17 43 1 41 1 30C1 18 29 23 29 10C29 -2 10 -3 0 4",
    "t": "M9 54V13Q9 -3 24 1M0 39H23", "u": "M34 0V40M34 18C34 -6 0 -7 0 16V40",
    "v": "M0 40L17 0L34 40", "w": "M0 40L13 0L27 35L41 0L54 40", "x": "M0 40L32 0M0 0L32 40",
    "y": "M0 40L18 1M35 40L15 -9Q11 -20 2 -19", "z": "M1 40H30L0 0H31",
    "A": "M0 0L23 58L46 0M8 16H38", "B": "M0 30H18C44 30 44 0 19 0H0V58H16C39 58 39 30 16 30",
    "C": "M45 51C30 66 0 58 0 29S30 -8 45 7", "D": "M0 0V58H14C53 58 53 0 14 0Z",
    "E": "M33 58H0V0H33M0 30H28", "F": "M33 58H0V0M0 28H27",
    "G": "M45 52C30 65 0 58 0 29C0 -10 52 -10 49 27H30", "H": "M0 0V58M41 0V58M0 29H41",
    "I": "M0 0V58", "J": "M27 58V16C27 -4 6 -4 0 7", "K": "M0 0V58M37 58L1 22M14 34L39 0",
    "L": "M0 58V0H31", "M": "M0 0V58L26 18L52 58V0", "N": "M0 0V58L42 0V58", "O": RING,
    "P": LOBE, "Q": RING + "M33 15L52 -4", "R": LOBE + "M19 24L37 0",
    "S": "M35 53C24 62 2 60 2 44C2 27 38 33 38 15C38 -3 11 -4 0 7",
    "T": "M0 58H42M21 58V0", "U": "M0 58V21C0 -8 42 -8 42 21V58", "V": "M0 58L22 0L44 58",
    "W": "M0 58L16 0L34 52L52 0L68 58", "X": "M0 58L41 0M0 0L41 58",
    "Y": "M0 58L21 26L42 58M21 26V0", "Z": "M1 58H39L0 0H40",
    "0": "M0 29C0 69 36 69 36 29S0 -11 0 29", "1": "M2 47L18 58V0M2 0H33",
    "2": "M1 49C8 64 34 61 34 43C34 30 14 17 1 0H35",
    "3": "M2 53C14 63 33 58 33 45Q33 31 15 31Q35 31 35 16C35 -2 11 -4 0 6",
    "4": "M28 0V58L0 15H38", "5": "M32 58H6L3 33C18 41 35 34 35 18C35 -2 11 -4 1 5",
    "6": oval(18, 17.5, 17.5, 18) + "M.5 18C0 44 10 60 29 58", "7": "M0 58H35L12 0",
    "8": oval(18, 45, 15, 13.5) + oval(18, 15, 17.5, 15.5),
    "9": oval(18, 40.5, 17.5, 18) + "M35.5 40C36 14 26 -2 7 0",
    "!": "M0 59V22" + dot(0, 1), "?": "M0 51C7 64 31 61 31 45C31 33 15 34 15 22" + dot(15, 1),
    ".": dot(0, 1), ",": dot(2, 1) + "M3 0L-1 -11", ":": dot(0, 1) + dot(0, 35),
    ";": dot(2, 1) + "M3 0L-1 -11" + dot(2, 35), "'": "M0 61V46", '"': "M0 61V46M18 61V46",
    "(": "M14 64C-4 44 -4 8 14 -12", ")": "M0 64C18 44 18 8 0 -12",
    "[": "M14 64H0V-12H14", "]": "M0 64H14V-12H0", "|": "M0 64V-14",
    "{": "M21 64C0 64 18 28 0 26C18 24 0 -12 21 -12",
    "}": "M0 64C21 64 3 28 21 26C3 24 21 -12 0 -12",
    "/": "M0 -6L25 62", "\\": "M0 62L25 -6", "-": "M0 23H20", "_": "M0 -13H38",
    "+": "M0 26H34M17 9V43", "=": "M0 15H33M0 37H33", "<": "M31 44L0 26L31 8",
    ">": "M0 44L31 26L0 8", "^": "M0 38L15 58L30 38", "~": "M0 22C12 44 24 8 36 30",
    "`": "M0 63L9 53", "&": "M46 0L13 38C-1 65 42 65 30 42C25 33 0 29 0 15C0 -6 38 -8 45 26",
    "$": "M32 49C22 56 2 55 2 42C2 27 34 32 34 16C34 2 10 1 0 9M17 65V55M17 3V-7",
    "\N{MULTIPLICATION SIGN}": "M0 11L27 38M0 38L27 11", "·": dot(0, 26),
    "…": dot(0, 1) + dot(23, 1) + dot(46, 1), "\N{EN DASH}": "M0 23H36", "—": "M0 23H66",
    "\N{RIGHT SINGLE QUOTATION MARK}": dot(2, 57) + "M3 56L-1 45",
    "←": "M52 27H0M20 47L0 27L20 7", "→": "M0 27H52M32 47L52 27L32 7",
    "↑": "M20 0V56M0 36L20 56L40 36", "↓": "M20 56V0M0 20L20 0L40 20",
    "¡": "M0 -18V19" + dot(0, 40), "¿": "M31 -10C24 -23 0 -20 0 -4C0 8 16 7 16 19" + dot(16, 40),
    "ß": "M0 0V44C0 68 32 67 32 48Q32 37 20 34C46 28 42 -5 17 1",
    "ø": oval(19.5, 20, 19.5, 20.5) + "M1 -3L38 43", "Ø": RING + "M3 -2L49 60",
}
# These would clog under the full pen.
THIN_STROKES = {
    "#": "M9 -1L17 59M29 -1L37 59M0 18H43M3 40H46", "°": oval(10, 50, 10, 10),
    "%": oval(10, 46, 10, 13) + oval(49, 12, 10, 13) + "M12 -1L47 59",
    "²": "M1 57C6 66 21 64 21 54C21 46 9 40 1 32H22", "º": oval(11, 50, 10, 11) + "M1 28H21",
    "§": "M27 58C14 66 -2 58 5 47L25 33C34 25 26 18 21 17"
         "M9 41C0 38 -3 28 5 23L25 9C32 -2 16 -10 2 -2",
    "*": "M15 62V46L0 51M15 46L30 51M6 33L15 46L24 33",
    "@": oval(30, 24, 12, 14) + "M43 38V18C43 2 64 4 64 27C64 68 -2 70 -2 24C-2 -6 28 -14 46 -7",
}
HEART = "M31 0C20 14 0 26 0 42C0 62 27 63 31 43C35 63 62 62 62 42C62 26 42 14 31 0Z"
STEM = "M29 26Q28 8 19 0H39Q30 8 29 26Z"
SPADE = "M29 60C19 47 0 38 0 24C0 9 23 7 29 24C35 7 58 9 58 24C58 38 39 47 29 60Z" + STEM
CLUB = "".join(oval(x, y, 12, 12) for x, y in [(29, 47), (11, 23), (47, 23), (29, 30)]) + STEM
DIAMOND = "M24 -1L48 29L24 59L0 29Z"
STAR = "M32 60L40 38L64 37L45 23L52 0L32 13L12 0L19 23L0 37L24 38Z"
# Closed paths. The first character is the filled shape, and the second is its outline.
SOLIDS = {
    "♥♡": HEART, "❤": HEART, "♠♤": SPADE, "♣♧": CLUB, "♦♢": DIAMOND, "★☆": STAR,
    "●○": oval(26, 29, 26, 26), "■□": "M0 4H50V54H0Z", "◆◇": "M28 1L56 29L28 57L0 29Z",
    "▲△": "M0 5H56L28 54Z", "▼▽": "M0 53H56L28 4Z", "▶▷": "M0 1V57L49 29Z", "◀◁": "M49 1V57L0 29Z",
    "►": "M0 8V50L49 29Z", "◄": "M49 8V50L0 29Z", "•": oval(9, 29, 9, 9),
    "⚡": "M26 62L0 25H18L10 -4L38 35H20Z",
    "♪": oval(11, 8, 11, 8) + "M21 8V60Q26 48 38 42Q28 44 22 48V8Z",
}
SIGNS = {
    **{arrow: STROKES[arrow] for arrow in "←→↑↓…\N{MULTIPLICATION SIGN}"},
    "↔": "M0 27H66M18 45L0 27L18 9M48 45L66 27L48 9",
    "↕": "M18 -2V60M0 42L18 60L36 42M0 16L18 -2L36 16",
    "↖": "M44 6L0 50M0 22V50H28", "↗": "M0 6L44 50M44 22V50H16",
    "↘": "M0 50L44 6M44 34V6H16", "↙": "M44 50L0 6M0 34V6H28",
    **dict.fromkeys("↵⏎", "M50 54V20H0M17 37L0 20L17 3"),
    **dict.fromkeys("✓✔", "M0 26L16 4L48 54"), **dict.fromkeys("✗✘✕✖", "M0 6L44 52M0 52L44 6"),
    "∞": "M34 28C18 56 0 42 0 28S18 0 34 28S68 42 68 28S50 0 34 28",
}
# Combining marks, centred on x = 0 and placed for small letters.
ACCENTS = {
    "\u0300": "M-7 66L4 57", "\u0301": "M7 66L-4 57", "\u0302": "M-11 56L0 66L11 56",
    "\u0303": "M-14 58C-5 73 5 49 14 64", "\u0308": dot(-11, 60) + dot(11, 60),
    "\u030a": oval(0, 62, 7, 7), "\u0327": "M2 -4V-10C12 -14 7 -23 -4 -20",
}
# fmt: on
CEDILLA = "\u0327"
CAPITAL_LIFT = 17


def flattened(path: str) -> list[list[tuple[float, float]]]:
    """Return the points along each stroke of a path."""
    recording = recordingPen.RecordingPen()
    svgLib.parse_path(path, recording)
    lines: list[list[tuple[float, float]]] = []
    for verb, points in recording.value:
        if verb == "moveTo":
            lines.append([points[0]])
        elif points:
            curve = [lines[-1][-1], *points]
            steps = range(1, CURVE_STEPS + 1)
            lines[-1] += [bezierTools.segmentPointAtT(curve, n / CURVE_STEPS) for n in steps]
    return lines


def ink(path: str, radius: float) -> Any:
    """Return the area that a round pen covers along a path. A stroke of no length is a dot."""
    strokes = [shapely.LineString(line) for line in flattened(path)]
    return shapely.union_all(
        [
            stroke.buffer(radius)
            if stroke.length > 0.01
            else stroke.centroid.buffer(radius + DOT - PEN)
            for stroke in strokes
        ]
    )


def shift(shape: Any, x: float, y: float) -> Any:
    offset = (x, y)
    return shapely.transform(shape, lambda points: points + offset)


def bearings(shape: Any, height: int) -> tuple[float, float]:
    """Left and right margins: the emptier a side of the glyph, the less it needs."""
    left, _, right, _ = shape.bounds
    rows = [shape & shapely.box(left, y, right, y + 1) for y in range(-4, height + 5, 2)]
    spans = [row.bounds for row in rows if not row.is_empty] or [shape.bounds]
    hollow_left = sum(min(span[0] - left, 12) for span in spans) / len(spans)
    hollow_right = sum(min(right - span[2], 12) for span in spans) / len(spans)
    return BEARING - 0.52 * hollow_left, BEARING - 0.52 * hollow_right


def fit(char: str, shape: Any) -> tuple[Any, float]:
    """The shape set on the baseline between its margins, and its advance width."""
    left, _, right, _ = shape.bounds
    if char.isdigit():
        before = after = (DIGIT_WIDTH - (right - left)) / 2
    elif char.isalpha():
        before, after = bearings(shape, 58 if char.isupper() else 40)
    else:
        before = after = BEARING - 1
    if char == "j":  # its tail tucks under the letter before
        before -= 4
    return shift(shape, before - left, PEN), before + right - left + after


def draw_glyphs() -> dict[str, tuple[Any, float]]:
    glyphs = {char: fit(char, ink(path, PEN)) for char, path in STROKES.items()}
    glyphs |= {char: fit(char, ink(path, THIN_PEN)) for char, path in THIN_STROKES.items()}
    glyphs |= dict.fromkeys(" \N{NO-BREAK SPACE}", (shapely.Polygon(), SPACE_WIDTH))
    for char in map(chr, range(0xC0, 0x100)):
        base, *marks = list(unicodedata.normalize("NFD", char))
        if marks:
            shape, width = glyphs[DOTLESS_I if base == "i" else base]
            lift = CAPITAL_LIFT if base.isupper() and marks[0] != CEDILLA else 0
            accent = shift(ink(ACCENTS[marks[0]], THIN_PEN), width / 2, PEN + lift)
            glyphs[char] = (shape | accent, width)
    return glyphs


def draw_symbols() -> dict[str, tuple[Any, float]]:
    glyphs = {char: fit(char, ink(path, PEN)) for char, path in SIGNS.items()}
    for chars, path in SOLIDS.items():
        parts = [shapely.Polygon(line).buffer(THIN_PEN) for line in flattened(path)]
        filled = shapely.union_all(parts)
        for char, shape in zip(chars, (filled, filled - filled.buffer(-8)), strict=False):
            glyphs[char] = fit(char, shape)
    return glyphs


def outline(shape: Any) -> Any:
    pen = ttGlyphPen.TTGlyphPen(None)
    # TrueType fills clockwise rings.
    for ring in shapely.get_rings(shapely.get_parts(shapely.normalize(shape.simplify(0.06)))):
        first, *rest = [(round(x * SCALE), round(y * SCALE)) for x, y in ring.coords[:-1]]
        pen.moveTo(first)
        for point in rest:
            pen.lineTo(point)
        pen.closePath()
    return pen.glyph()


def build(drawn: dict[str, tuple[Any, float]], family: str, target: Path) -> None:
    names = {ord(char): f"uni{ord(char):04X}" for char in sorted(drawn)}
    glyphs = {".notdef": fit("?", ink("M0 0V58H34V0Z", THIN_PEN))}
    glyphs |= {name: drawn[chr(code)] for code, name in names.items()}
    ascent, descent = ASCENT * SCALE, DESCENT * SCALE

    font = fontBuilder.FontBuilder(100 * SCALE)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(names)
    font.setupGlyf({name: outline(shape) for name, (shape, _) in glyphs.items()})
    font.setupHorizontalMetrics(
        {
            name: (round(width * SCALE), font.font["glyf"][name].xMin)
            for name, (_, width) in glyphs.items()
        }
    )
    font.setupHorizontalHeader(ascent=ascent, descent=descent)
    font.setupNameTable({"familyName": family, "styleName": "Regular"})
    font.setupOS2(
        sTypoAscender=ascent,
        sTypoDescender=descent,
        usWinAscent=ascent,
        usWinDescent=-descent,
        fsType=0,
    )
    font.setupPost()
    font.updateHead(created=FIXED_DATE, modified=FIXED_DATE)
    font.save(target)


if __name__ == "__main__":
    build(draw_glyphs(), "Hoptick Round", TARGET)
    build(draw_symbols(), "Hoptick Symbols", SYMBOLS_TARGET)
