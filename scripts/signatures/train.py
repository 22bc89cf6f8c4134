"""Trains the detector of handwritten signatures further, on a CPU. train.sh installs what it needs."""

import argparse
import random
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.optim.lr_scheduler import LambdaLR
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from calibrate import calibration, judge, report
from capture import captured
from crops import load_crops
from evaluate import as_input
from export import export
from generated_pages import generated_page
from lettering import find_fonts
from loss import overlap, window_losses
from network import Detector
from printed_pages import load_printed
from samples import Samples
from scanned_pages import load_scans

ROOT = Path(__file__).parents[2]
# Width, height and count. Small windows hold more signatures for their cost; large ones show a page's context.
WINDOWS = [(288, 128, 14), (320, 160, 10), (288, 128, 14), (384, 256, 6)]
# As a share of the size of a layer's weights, which differs much since the batch norms were folded into them.
LEARNING_RATE = 0.004
WARMING_STEPS, AVERAGED_STEPS = 30, 150
REPORT_EVERY = 100


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scans", type=Path, help="a folder of page images, with labels.jsonl")
    parser.add_argument("--fonts", type=Path, required=True)
    parser.add_argument("--start", type=Path, required=True, help="the model to start from")
    parser.add_argument("--corpus", type=Path, default=ROOT / "../shared/corpus")
    parser.add_argument("--out", type=Path, default=ROOT / "models/signatures.onnx")
    parser.add_argument("--checkpoint", type=Path, help="where to keep the weights for PyTorch along the way")
    parser.add_argument("--steps", type=int, nargs=2, default=[600, 800], help="of the two rounds")
    parser.add_argument("--pages", type=int, default=600, help="how many pages to generate")
    parser.add_argument("--threads", type=int, default=1)
    return parser.parse_args()


def _log(message: str) -> None:
    print(time.strftime("%H:%M:%S"), message, flush=True)


def _optimiser(network: Detector) -> torch.optim.Optimizer:
    # The first layers work on the most pixels, and learning them would take half as long again.
    for early in (network.stem, *network.blocks[:2]):
        early.requires_grad_(False)
    layers = [layer for layer in network.modules() if isinstance(layer, nn.Conv2d) and layer.weight.requires_grad]
    groups = [{"params": [layer.weight], "lr": LEARNING_RATE * layer.weight.std().item()} for layer in layers]
    biases = {"params": [layer.bias for layer in layers], "lr": LEARNING_RATE / 4}
    return torch.optim.Adam([*groups, biases], betas=(0.9, 0.99), fused=True)


def _shows_signature(truth: np.ndarray, width: int, height: int) -> bool:
    return bool(overlap(torch.from_numpy(truth), torch.tensor([0, 0, width, height]))[0].any())


def train(network: Detector, samples: Samples, steps: int, is_settling: bool) -> Iterator[Detector]:
    """Gives the running average of the weights every so often, and at the end.

    The first round repeats its worst windows, which hold hard signatures and make the network suspicious of all ink.
    The settling round repeats its false alarms instead, while its learning rate falls to nothing.
    """
    samples.hard.clear()
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / AVERAGED_STEPS))
    optimiser = _optimiser(network)
    schedule = LambdaLR(optimiser, lambda step: min((step + 1) / WARMING_STEPS, 1 - is_settling * step / steps))
    history = []
    for step in range(1, steps + 1):
        width, height, count = WINDOWS[step % len(WINDOWS)]
        subjects = [samples.next() for _ in range(count)]
        images, truths = zip(*(captured(*subject, width, height) for subject in subjects), strict=True)
        logits, boxes = network(as_input(images))
        losses = window_losses(logits, boxes, truths, width, height)
        optimiser.zero_grad()
        losses.mean().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        schedule.step()
        average.update_parameters(network)
        may_repeat = torch.tensor([not (is_settling and _shows_signature(each, width, height)) for each in truths])
        # Twice, so that the few false alarms get their full share sooner.
        samples.hard += [subjects[int((losses * may_repeat).argmax())]] * (1 + is_settling)
        history.append(losses.mean().item())
        if step % REPORT_EVERY == 0 or step == steps:
            _log(f"step {step} of {steps}: loss {np.mean(history[-REPORT_EVERY:]):.3f}")
            yield average.module


def main() -> None:
    options = _options()
    for seed in (random.seed, np.random.seed, torch.manual_seed, cv2.setRNGSeed):
        seed(1)
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    find_fonts(options.fonts)
    more = options.corpus / "signatures/more"
    scans, crops = list(load_scans(options.scans)), load_crops(more)
    training = [scan for scan in scans if not scan.is_held_out]
    crops.signatures += [cutout for scan in training for cutout in scan.cutouts]
    generated = [generated_page() for _ in range(options.pages)]
    samples = Samples([scan.page for scan in training], load_printed(options.corpus), generated, crops)
    _log(f"{len(training)} scans, {len(samples.printed)} printed pages, {len(crops.signatures)} signatures to paste")

    network = Detector()
    network.load(options.start)
    network.to(memory_format=torch.channels_last)
    for is_settling, steps in zip([False, True], options.steps, strict=True):
        for average in train(network, samples, steps, is_settling):
            if options.checkpoint:
                torch.save(average.state_dict(), options.checkpoint)
        network.load_state_dict(average.state_dict())

    unseen = [*(scan for scan in scans if scan.is_held_out), *load_scans(more / "pages")]
    pages = [judge(network, scan) for scan in unseen]
    report(pages)
    slope, shift = calibration(pages)
    _log(f"calibration: slope {slope:.3f}, shift {shift:.3f}")
    export(network, slope, shift, options.out)


if __name__ == "__main__":
    main()
