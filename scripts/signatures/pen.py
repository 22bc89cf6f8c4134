"""Made-up handwriting: a pen follows splines through the points of cursive letters."""

from random import choice, choices, randint, uniform

import cv2
import numpy as np
from scipy.interpolate import CubicSpline

from ink import Image, by_share, chance, paper, spread, trimmed, turned

Stroke = np.ndarray


def _shapes(*shapes: str) -> list[Stroke]:
    return [np.array([point.split(",") for point in shape.split()], float) / 10 for shape in shapes]


# In tenths of a small letter's height, upwards from the baseline.
SHORT = _shapes(
    "0,1 6,6 5,10 2,6 5,0 8,1",
    "0,1 4,10 4,9 4,1 7,1",
    "0,1 3,10 3,9 4,0 8,9 8,8 9,1 11,1",
    "0,1 3,9 5,8 4,0 6,6 9,10 10,1 12,1",
    "0,1 3,9 4,0 7,9 9,0 12,9 14,1",
    "2,5 8,9 3,9 1,3 4,0 8,9 8,1 11,1",
    "2,6 6,10 2,7 2,1 6,2 6,9 10,8",
    "0,1 3,10 5,8 7,9 7,1 9,1",
    "0,1 4,10 6,3 3,0 8,1",
)
TALL = _shapes(
    "0,1 7,15 7,25 3,18 4,1 8,1",
    "0,1 6,15 6,25 3,17 3,0 6,8 9,8 10,1 12,1",
    "7,9 2,8 1,2 4,0 8,12 8,23 8,2 11,1",
    "0,1 4,21 4,19 4,1 8,1",
    "7,9 2,8 2,1 7,8 7,-8 3,-16 1,-11 10,2",
    "0,2 2,9 3,1 7,9 7,-7 3,-17 1,-10 10,2",
    "0,1 6,16 5,24 3,5 3,-14 6,-9 4,1 9,2",
    "0,1 3,10 2,-15 3,6 8,9 8,2 4,1 11,1",
)
CAPITALS = _shapes(
    "0,0 5,10 12,30 13,28 14,0 5,11 19,10",
    "5,28 3,0 3,20 10,30 16,24 7,16 17,9 12,0 4,2",
    "14,22 13,30 3,23 0,7 7,0 17,5",
    "7,27 5,2 0,2 10,0 19,13 14,29 0,26",
    "14,26 9,30 4,24 10,17 1,9 6,0 16,4",
    "12,3 3,18 8,31 12,20 9,-8 2,-15 1,-7 16,4",
    "0,0 5,28 6,27 10,5 17,29 18,27 19,1 23,1",
    "0,16 11,24 12,31 7,24 5,3 0,1 4,3 17,0",
    "5,26 3,0 3,21 11,30 17,24 6,14 12,7 17,0",
    "0,3 14,22 13,31 7,25 13,8 8,0 0,6 16,6",
    "0,28 3,26 4,0 10,19 14,0 22,29",
    "3,30 2,0 3,11 15,30 5,14 16,0",
    "0,25 22,30 11,28 9,8 5,0 1,3",
    "11,30 2,22 2,4 11,1 17,16 11,29 7,23 20,21",
)
DIGITS = _shapes(
    "6,20 1,14 1,3 6,0 10,9 7,20 4,18",
    "4,20 3,10 3,0",
    "1,16 6,20 9,15 1,1 2,1 11,1",
    "1,18 8,19 4,11 5,11 9,5 1,0",
    "3,20 0,8 1,8 10,8 8,20 7,19 7,0",
    "10,20 3,20 2,12 3,12 9,8 7,1 1,1",
    "8,20 2,10 2,1 8,3 7,9 2,5",
    "0,19 9,20 9,19 4,0",
    "8,18 3,20 2,14 8,4 4,0 2,5 9,18",
    "8,18 3,19 1,12 8,15 8,18 7,0",
)
SEPARATORS = _shapes("0,-5 5,10 10,25", "0,9 3,9 6,10", "1,0 2,1")
PIXELS_PER_UNIT = 20


def _word(letters: int, decay: float, width: float) -> Stroke:
    """`decay` flattens the letters towards the end, as a hurried hand does."""
    parts, x = [], 0.0
    for index in range(letters):
        shape = choice(TALL if chance(0.3) else SHORT)
        height = uniform(0.8, 1.2) * (1 - decay * (index + 1) / letters)
        parts.append(shape * (width * uniform(0.8, 1.2), height) + (x, uniform(-0.1, 0.1)))
        x = parts[-1][-1, 0] + 0.15
    points = np.concatenate(parts)
    return points + np.random.normal(0, 0.07, points.shape)


def _capital(size: float) -> Stroke:
    points = choice(CAPITALS) if chance(0.75) else np.random.uniform((0, -0.4), (2, 3), (randint(5, 9), 2))
    return (points + np.random.normal(0, 0.17, points.shape)) * (size * uniform(0.7, 1.3), size)


def flourish(end: Stroke, width: float) -> Stroke:
    height = uniform(1, 3)
    loop = [(0.9, height), (0.3, height * 1.2), (-0.1, 0.5), (0.3, -height / 2), (uniform(0.7, 1.2), 0)]
    shape = choice(
        [
            [(1.1, 0), (uniform(1.2, 1.7), uniform(-0.3, 1.5))],
            [(1.05, -0.3), (0.6, -0.7), (uniform(-0.1, 0.3), uniform(-1.6, -0.6))],
            [(1.03, -0.2), (0.1, -0.9), (0.15, -1), (uniform(0.8, 1.3), uniform(-1.5, 0.5))],
            [(0.9, height), (0.2, height * 0.7), (1.2, height * uniform(0.5, 1.2))],
            loop,
        ]
    )
    return np.vstack([end, np.array(shape) * (width, 1)])


def _scrawl() -> list[Stroke]:
    """Loops or zigzags that spell nothing."""
    count = randint(9, 24)
    steps = np.arange(count)
    height = np.linspace(uniform(1.5, 3), uniform(0.2, 1.5), count) * np.random.uniform(0.4, 1.4, count)
    across = steps * uniform(0.2, 0.5) + np.random.normal(0, uniform(0.15, 0.7), count)
    return [_capital(uniform(1, 1.7)), np.column_stack([across + 1, height * np.where(steps % 2, 1, -0.25)])]


def _name() -> list[Stroke]:
    strokes, x = [], 0.0
    size, decay, width = uniform(0.8, 1.7), choice([0, uniform(0, 1)]), uniform(0.7, 1.5)
    words = by_share({1: 3, 2: 6, 3: 2})
    for index in range(words):
        capital = _capital(size) + (x, 0)
        x = capital[:, 0].max() + uniform(-0.5, 0.2)
        if index < words - 1 and chance(0.45):
            strokes += [capital, np.array([(x + 0.4, 0), (x + 0.5, 0.1)])] if chance(0.6) else [capital]
        else:
            word = _word(randint(3, 7), decay, width) + (x, 0)
            strokes += [np.vstack([capital, word])] if chance(0.5) else [capital, word]
            x = word[-1, 0]
        x += uniform(0.2, 1.3)
    return strokes


def drawn(strokes: list[Stroke], thickness: float) -> Image:
    curves = []
    for points in strokes:
        along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1) ** 0.5 + 0.05)])
        curves.append(CubicSpline(along, points, bc_type="natural")(np.linspace(0, along[-1], 8 * len(points))))
    curves = [curve * (PIXELS_PER_UNIT, -PIXELS_PER_UNIT) for curve in curves]
    corner = np.concatenate(curves).min(0) - 12
    image = paper(*(np.concatenate(curves).max(0) - corner + 12))
    pressure = choice([0, uniform(0, 0.5)])
    for curve in curves:
        points = (curve - corner).astype(np.int32)
        for start in range(0, len(points) - 1, 6):
            part = points[start : start + 7]
            weight = thickness * (1 + pressure * np.sign(part[-1, 1] - part[0, 1]))
            cv2.polylines(image, [part], False, int(uniform(0, 140 * pressure)), max(1, round(weight)), cv2.LINE_AA)
    return trimmed(image)


def signature() -> Image:
    strokes = _scrawl() if chance(0.2) else _name()
    width = max(stroke[:, 0].max() for stroke in strokes)
    if chance(0.6):
        strokes[-1] = np.vstack([strokes[-1][:-1], flourish(strokes[-1][-1], width)])
    if chance(0.25):
        level = choice([-0.7, uniform(1, 2)])
        strokes.append(np.array([(uniform(0, 0.5) * width, level), (uniform(0.7, 1.1) * width, level + uniform(0, 1))]))
    return turned(drawn(strokes, spread(0.8, 3.2) * max(1, width / 14)), uniform(-4, 12), uniform(-0.15, 0.7))


def note() -> Image:
    """Lines of running handwriting, which sign nothing."""
    strokes, width, length = [], uniform(0.8, 1.3), uniform(28, 60)
    for line in range(randint(2, 7)):
        x = uniform(0, 1)
        while x < length:
            strokes.append(_word(randint(2, 7), 0, width) + (x, -3.6 * line))
            x = strokes[-1][-1, 0] + uniform(0.9, 1.6)
    return turned(drawn(strokes, uniform(1.5, 4)), uniform(-6, 8), uniform(0, 0.5))


def remark() -> Image:
    """A few words in a margin, or between the lines."""
    strokes, width = [], uniform(0.9, 1.4)
    for line in range(choice([1, 2, 2, 3])):
        x = uniform(0, 3)
        for _ in range(randint(1, 3)):
            if chance(0.25):
                strokes.append(_capital(uniform(0.6, 0.85)) + (x, -3.4 * line))
                x = strokes[-1][:, 0].max()
            strokes.append(_word(randint(2, 6), 0, width) + (x, -3.4 * line))
            x = strokes[-1][-1, 0] + uniform(1, 1.8)
    if chance(0.2):
        strokes.append(np.array([(1, -3.4 * line - 1), (x, -3.4 * line - uniform(0.5, 1.5))]))
    return turned(drawn(strokes, uniform(1.5, 4)), choice([0, uniform(0, 35)]), uniform(0, 0.5))


def date() -> Image:
    has_month = chance(0.3)
    strokes = [_capital(0.8), _word(randint(2, 4), 0, 1) + (1.5, 0)] if has_month else []
    x = strokes[-1][-1, 0] + 1 if has_month else 0.0
    separator = choice(SEPARATORS)
    shapes = choices(DIGITS, k=randint(1, 2))
    for count in [randint(1, 2), choice([2, 2, 4])][has_month:]:
        shapes += [separator, *choices(DIGITS, k=count)]
    for shape in shapes:
        strokes.append(shape * uniform(0.8, 1.15) + (x, uniform(-0.2, 0.2)) + np.random.normal(0, 0.07, shape.shape))
        x = strokes[-1][:, 0].max() + uniform(0.1, 0.6)
    return turned(drawn(strokes, uniform(1.3, 3.5)), uniform(-4, 10), uniform(0, 0.5))


def pen_mark() -> Image:
    """A tick, a cross, a ring, an arrow, a bracket or an underline."""
    strokes = choice(
        [
            _shapes("0,10 6,0 7,1 25,30"),
            _shapes("0,0 20,20", "0,20 20,0"),
            _shapes("60,28 10,25 0,10 40,0 85,12 70,30 30,31"),
            _shapes("0,0 40,12 90,14", "78,22 90,14 89,13 78,4"),
            _shapes("0,80 8,72 7,48 14,40 7,32 8,8 0,0"),
            _shapes("0,0 60,2 150,1", "10,-5 130,-4"),
        ]
    )
    strokes = [stroke + np.random.normal(0, 0.15, stroke.shape) for stroke in strokes]
    return turned(drawn(strokes, uniform(2, 4)), uniform(-20, 20))


def strike() -> Image:
    """Straight or wavy lines through words."""
    count = choice([2, 3, randint(6, 20)])
    across = np.linspace(0, 20, count) if count > 3 else np.array([0, 20, uniform(0, 8)])[:count]
    points = np.column_stack([across, np.arange(count) % 2 * uniform(0.5, 2)])
    return drawn([points + np.random.normal(0, 0.2, points.shape)], uniform(1.5, 3.5))


def underlined(signature: Image) -> Image:
    height, width = signature.shape
    image = np.pad(signature, [(0, height // 4), (width // 5, width // 3)], constant_values=255)
    along = np.linspace(0, 1, 12)
    across = width * (uniform(0, 0.4) + along * uniform(0.8, 1.1))
    down = height * (uniform(0.8, 1.2) - along * uniform(0, 0.3) - along * (1 - along) * uniform(-0.1, 0.4))
    cv2.polylines(image, [np.column_stack([across, down]).astype(np.int32)], False, 0, randint(2, 3), cv2.LINE_AA)
    return trimmed(image)
