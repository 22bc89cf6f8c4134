"""Adds the contrast step to a trained network, and calibrates its score on sources that it was not trained on."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from PIL import Image
from scipy.optimize import minimize
from scipy.special import expit, logit

from wrapping import Floats, add_calibration, add_contrast, load_network

SHIPPED = Path(__file__).parents[2] / "models" / "signatures.onnx"
# As in signatures/handwritten and signatures/verdict.ts.
SEEN_PIXELS, SAME_BOX = 640 * 496, 0.5
POSSIBLE, LIKELY = 0.15, 0.5
LOWEST_SCORE = 0.01
# A box that overlaps a signature this much is on it. The verdict does not care how well it fits.
ON_SIGNATURE = 0.1


@dataclass
class Page:
    """The network's merged boxes on one page, best first."""

    source: str
    signatures: int
    logits: Floats
    is_on_signature: list[bool]
    # Whether the box fits a signature that no better box has taken.
    is_match: list[bool]


def _rects(boxes: list) -> Floats:
    return np.array(boxes, np.float32).reshape(-1, 4)


def _areas(boxes: Floats) -> Floats:
    return (boxes[:, 2:] - boxes[:, :2]).prod(1)


def _shared(a: Floats, b: Floats) -> Floats:
    sides = np.minimum(a[:, None, 2:], b[None, :, 2:]) - np.maximum(a[:, None, :2], b[None, :, :2])
    return sides.clip(0).prod(2)


def _overlaps(a: Floats, b: Floats) -> Floats:
    shared = _shared(a, b)
    return (shared / (_areas(a)[:, None] + _areas(b)[None] - shared)).astype(np.float32)


def merged(boxes: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """One box for each signature, best first."""
    rest = np.argsort(-scores)[: np.count_nonzero(scores >= LOWEST_SCORE)]
    found, best_scores = [], []
    while len(rest):
        best = boxes[rest[:1]]
        agreeing = rest[_overlaps(boxes[rest], best)[:, 0] > SAME_BOX]
        found.append(np.average(boxes[agreeing], 0, scores[agreeing]))
        best_scores.append(scores[rest[0]])
        rest = rest[_shared(boxes[rest], best)[:, 0] <= SAME_BOX * np.minimum(_areas(boxes[rest]), _areas(best))]
    return _rects(found), np.array(best_scores, np.float32)


def search(image: Image.Image, session: onnxruntime.InferenceSession) -> tuple[Floats, Floats]:
    scale = (SEEN_PIXELS / (image.width * image.height)) ** 0.5
    seen = image.convert("L").resize(
        (round(image.width * scale), round(image.height * scale)), Image.Resampling.LANCZOS
    )
    grey = np.asarray(seen, np.float32) / 255
    padded = np.pad(grey, [(0, -side % 32) for side in grey.shape], constant_values=1)
    boxes, scores = merged(*session.run(["boxes", "scores"], {"image": padded[None, None]}))
    return boxes / np.float32(scale), scores


def pages_in(folder: Path, session: onnxruntime.InferenceSession) -> Iterator[Page]:
    for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        boxes, scores = search(Image.open(folder / label["file"]), session)
        overlaps = _overlaps(boxes, _rects(label["boxes"]))
        is_on_signature = overlaps.max(1, initial=0) >= ON_SIGNATURE
        # Initials are neither right nor wrong to find.
        counts = is_on_signature | (
            _overlaps(boxes, _rects(label.get("initials", []))).max(1, initial=0) < ON_SIGNATURE
        )
        free, is_match = np.ones(len(label["boxes"]), bool), []
        for row in overlaps[counts]:
            taken = np.flatnonzero(free & (row >= SAME_BOX))[:1]
            free[taken] = False
            is_match.append(len(taken) > 0)
        logits = logit(scores[counts].clip(max=1 - 1e-6))
        yield Page(label["source"], len(label["boxes"]), logits, list(is_on_signature[counts]), is_match)


def calibration(pages: list[Page]) -> tuple[float, float]:
    """Platt's scaling: the slope and shift that turn a box's logit into the odds that it is on a signature."""
    logits = np.concatenate([page.logits for page in pages]).astype(np.float64)
    signs = np.array([1 if is_on else -1 for page in pages for is_on in page.is_on_signature])
    slope, shift = minimize(lambda line: np.logaddexp(0, -signs * (line[0] * logits + line[1])).sum(), [1.0, 0.0]).x
    return float(slope), float(shift)


def report(pages: list[Page]) -> None:
    """Judges each source by a calibration on the others."""
    sources = sorted({page.source for page in pages})
    lines = {source: calibration([page for page in pages if page.source != source]) for source in sources}
    scored = [(page, expit(lines[page.source][0] * page.logits + lines[page.source][1])) for page in pages]
    print("source            pages  right  wrong  missed  box F1  signed, no mark  unsigned, marked")
    for name in [*sources, "all"]:
        own = [(page, scores) for page, scores in scored if name in (page.source, "all")]
        listed = [is_match for page, scores in own for is_match in np.array(page.is_match)[scores >= LIKELY]]
        right, signatures = sum(listed), sum(page.signatures for page, _ in own)
        marked = [(page.signatures > 0, any(scores >= POSSIBLE)) for page, scores in own]
        print(
            f"{name:16}{len(own):7}{right:7}{len(listed) - right:7}{signatures - right:8}"
            f"{2 * right / max(len(listed) + signatures, 1):8.3f}"
            f"{marked.count((True, False)):17}{marked.count((False, True)):18}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="page images and labels.jsonl, with a `source` in each label")
    parser.add_argument("--model", type=Path, default=SHIPPED, help="it is written again in its place")
    options = parser.parse_args()

    model = load_network(options.model)
    add_contrast(model.graph)
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    pages = list(pages_in(options.pages, onnxruntime.InferenceSession(model.SerializeToString(), settings)))
    report(pages)
    slope, shift = calibration(pages)
    print(f"On all sources the slope is {slope:.3f} and the shift {shift:.3f}.")
    add_calibration(model.graph, slope, shift)
    onnx.checker.check_model(model)
    onnx.save(model, options.model)


if __name__ == "__main__":
    main()
