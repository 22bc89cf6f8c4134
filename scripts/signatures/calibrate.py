"""Calibrates the score on pages that were not trained on, and reports how each source fares."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import expit
from torch import Tensor

from evaluate import SAME_BOX, detect
from ink import Box
from loss import overlap
from network import Detector
from scanned_pages import OWN_SOURCE, Scan

# As in signatures/verdict.ts.
POSSIBLE, LIKELY = 0.25, 0.6
# A box that overlaps a signature this much is on it. The verdict does not care how well it fits.
ON_SIGNATURE = 0.1


class Mark(NamedTuple):
    logit: float
    is_on_signature: bool
    # Whether the box fits a signature that no better box has taken.
    is_match: bool


@dataclass
class Judged:
    source: str
    signatures: int
    marks: list[Mark]


def _fit(box: Tensor, other: Box) -> float:
    shared, union = overlap(box, torch.tensor(other))
    return float(shared / union)


def judge(network: Detector, scan: Scan) -> Judged:
    free, marks = list(scan.page.signatures), []
    for box, logit in detect(network, scan.page):
        is_on_signature = any(_fit(box, true) >= ON_SIGNATURE for true in scan.page.signatures)
        match = next((true for true in free if _fit(box, true) >= SAME_BOX), None)
        if match:
            free.remove(match)
        if is_on_signature or all(_fit(box, initials) < ON_SIGNATURE for initials in scan.page.initials):
            marks.append(Mark(logit, is_on_signature, match is not None))
    return Judged(scan.source, len(scan.page.signatures), marks)


def calibration(pages: list[Judged]) -> tuple[float, float]:
    """Platt's scaling: the slope and shift that turn a box's logit into the odds that it is on a signature."""
    logits = np.array([mark.logit for page in pages for mark in page.marks])
    signs = np.array([1 if mark.is_on_signature else -1 for page in pages for mark in page.marks])
    slope, shift = minimize(lambda line: np.logaddexp(0, -signs * (line[0] * logits + line[1])).sum(), [1.0, 0.0]).x
    return float(slope), float(shift)


def report(pages: list[Judged]) -> None:
    """Judges each source by a calibration on the others."""
    sources = sorted({page.source for page in pages})
    lines = {source: calibration([page for page in pages if page.source != source]) for source in sources}

    def marks_from(score: float, page: Judged) -> list[Mark]:
        slope, shift = lines[page.source]
        return [mark for mark in page.marks if expit(slope * mark.logit + shift) >= score]

    print("source            pages  right  wrong  missed  box F1  signed, no mark  unsigned, marked")
    groups = {source: [page for page in pages if page.source == source] for source in sources}
    for name, own in {**groups, "other sources": [page for page in pages if page.source != OWN_SOURCE]}.items():
        listed = [mark.is_match for page in own for mark in marks_from(LIKELY, page)]
        right, signatures = sum(listed), sum(page.signatures for page in own)
        marked = [(page.signatures > 0, bool(marks_from(POSSIBLE, page))) for page in own]
        print(
            f"{name:16}{len(own):7}{right:7}{len(listed) - right:7}{signatures - right:8}"
            f"{2 * right / max(len(listed) + signatures, 1):8.3f}"
            f"{marked.count((True, False)):17}{marked.count((False, True)):18}",
            flush=True,
        )
