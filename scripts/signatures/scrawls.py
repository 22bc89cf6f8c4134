"""Made-up signatures that spell nothing: a large opening stroke, a few swings and a tail."""

from random import choice, randint, uniform

import numpy as np

from ink import Image, chance, spread, turned
from pen import Stroke, drawn, flourish


def _loops(height: float) -> Stroke:
    """One to three ovals, narrow or round, that drift to the right."""
    turns = np.arange(randint(5, 16)) * choice([1.25, -1.25]) + uniform(0, 6.3)
    width = height * spread(0.08, 0.9)
    radii = np.linspace(1, uniform(0.4, 1.1), len(turns)) * np.random.uniform(0.85, 1.15, len(turns)) / 2
    drift = np.linspace(0, uniform(0, 2.5), len(turns))
    return np.column_stack([drift + width * radii * np.cos(turns), height * (0.25 + radii * np.sin(turns))])


def _slashes(height: float) -> Stroke:
    """Long strokes up and down, with sharp or looped turns."""
    count = randint(3, 7)
    across = np.arange(count) * uniform(0.1, 0.8) + np.random.normal(0, uniform(0.2, 0.8), count)
    reach = np.where(np.arange(count) % 2, 1, -uniform(0, 0.6)) * np.random.uniform(0.45, 1, count)
    return _cornered(np.column_stack([across, height * reach]))


def _sweeps(height: float) -> Stroke:
    """A few strokes in any direction, with much paper between them."""
    return _cornered(np.random.uniform((-height * uniform(0.3, 1.4), -height / 3), (2, height), (randint(3, 5), 2)))


def _cornered(points: Stroke) -> Stroke:
    # The pen turns sharply at a point that is given twice.
    doubled = np.repeat(points, np.random.randint(1, 3, len(points)), axis=0)
    return doubled + np.random.normal(0, 0.08, doubled.shape)


def _swings(count: int) -> Stroke:
    """The hand swings up and down as it moves on, which gives arches, garlands or loops."""
    turns = np.arange(4 * count) * np.pi / 2
    heights = np.repeat(np.random.lognormal(-0.5, 0.5, count) * np.linspace(1, uniform(0.3, 1), count), 4)
    across = turns * uniform(0.08, 0.22) + uniform(0, 0.45) * np.sin(turns + uniform(0, 6.3))
    return np.column_stack([across, heights * (0.7 + np.sin(turns))])


def scrawl() -> Image:
    height = spread(2.5, 8)
    parts = [choice([_loops, _loops, _slashes, _slashes, _sweeps])(height)]
    for _ in range(choice([1, 1, 2])):
        parts.append(_swings(randint(1, 6)) + (parts[-1][-1, 0] + uniform(0, 0.8), uniform(-0.3, 0.5)))
        if chance(0.35):
            parts.append(choice([_loops, _slashes])(height * uniform(0.4, 1)) + (parts[-1][-1, 0] + 0.5, 0))
    if chance(0.6):
        parts.append(flourish(parts[-1][-1], max(parts[-1][-1, 0], 3))[1:])
    lift = choice([0, 1])
    strokes = [*parts[:lift], np.concatenate(parts[lift:])]
    size = np.ptp(np.concatenate(strokes), axis=0).max()
    return turned(drawn(strokes, max(1.5, size * spread(0.13, 0.4))), 0, uniform(-0.1, 0.7))
