"""Trains the detector of handwritten signatures further, on a CPU. train.sh installs what it needs."""

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from calibrate import calibration, judge, report
from capture import captured
from crops import load_crops
from evaluate import as_input
from export import export
from generated_pages import generated_page
from ink import chance
from lettering import find_fonts
from loss import overlap, window_losses
from network import Detector
from optimiser import Optimiser
from printed_pages import load_printed
from samples import Samples
from scanned_pages import load_receipts, load_scans

ROOT = Path(__file__).parents[2]
# A step's batches, as width, height and count of windows. Small ones hold more signatures for their cost, and large
# ones show a page's context.
BATCHES = [(288, 128, 14), (320, 160, 10), (320, 160, 10), (352, 256, 6)]
WARMING_STEPS, AVERAGED_STEPS = 30, 100
REPORT_EVERY = 100
EXAMPLES_OF_A_KIND = 15


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scans", type=Path, help="a folder of page images, with labels.jsonl")
    parser.add_argument("--fonts", type=Path, required=True)
    parser.add_argument(
        "--start", type=Path, nargs="+", required=True, help="models or checkpoints, to take the mean of"
    )
    parser.add_argument("--corpus", type=Path, default=ROOT / "../shared/corpus")
    parser.add_argument("--out", type=Path, default=ROOT / "models/signatures.onnx")
    parser.add_argument("--checkpoint", type=Path, help="where to keep the weights along the way, for --start")
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--pace", type=float, default=1, help="the share of the learning rate; less for a short run")
    parser.add_argument("--pages", type=int, default=1500, help="how many pages to generate")
    parser.add_argument("--threads", type=int, default=2, help=f"more than {len(BATCHES)} do not help")
    return parser.parse_args()


def _log(message: str) -> None:
    print(time.strftime("%H:%M:%S"), message, flush=True)


def _shows_signature(truth: np.ndarray, width: int, height: int) -> bool:
    return bool(overlap(torch.from_numpy(truth[:, :4]), torch.tensor([0, 0, width, height]))[0].any())


def _batch_loss(network: Detector, samples: Samples, width: int, height: int, count: int) -> Tensor:
    subjects = [samples.next() for _ in range(count)]
    images, truths = zip(*(captured(*subject, width, height) for subject in subjects), strict=True)
    logits, boxes = network(as_input(images))
    losses = window_losses(logits, boxes, truths, width, height)
    # The worst windows mostly hold hard signatures, and repeating only those makes the network suspicious of all ink.
    wants_false_alarm = chance(0.5)
    may_repeat = torch.tensor([not (wants_false_alarm and _shows_signature(each, width, height)) for each in truths])
    samples.hard.append(subjects[int((losses * may_repeat).argmax())])
    return losses.mean()


def train(network: Detector, samples: Samples, steps: int, pace: float, threads: Executor) -> Iterator[Detector]:
    """Gives the running average of the weights every so often, and at the end."""
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / AVERAGED_STEPS))
    optimiser = Optimiser(network, threads)
    history = []

    def gradients_of(batch: tuple[int, int, int]) -> Sequence[Tensor]:
        loss = _batch_loss(network, samples, *batch)
        history.append(loss.item())
        return torch.autograd.grad(loss, optimiser.parameters)

    for step in range(1, steps + 1):
        gradients = list(threads.map(gradients_of, BATCHES))
        optimiser.step(gradients, pace * min(step / WARMING_STEPS, 1 - step / steps))
        average.update_parameters(network)
        if step % REPORT_EVERY == 0 or step == steps:
            _log(f"step {step} of {steps}: loss {np.mean(history):.3f}")
            history.clear()
            yield average.module


def _mean_of(models: list[Path]) -> Detector:
    """Runs that continue each other err in different places, and the mean of their weights errs less."""
    networks = [Detector() for _ in models]
    for network, model in zip(networks, models, strict=True):
        network.load(model)
    states = [network.state_dict() for network in networks]
    networks[0].load_state_dict({name: torch.stack([state[name] for state in states]).mean(0) for name in states[0]})
    return networks[0]


def main() -> None:
    options = _options()
    for seed in (random.seed, np.random.seed, torch.manual_seed, cv2.setRNGSeed):
        seed(1)
    # A batch for each thread keeps the cores busier than each layer shared among them.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    find_fonts(options.fonts)
    more = options.corpus / "signatures/more"
    scans, crops = list(load_scans(options.scans)), load_crops(more)
    training = [scan for scan in scans if not scan.is_held_out]
    crops.signatures += [cutout for scan in training for cutout in scan.cutouts]
    receipts, printed = load_receipts(options.corpus), load_printed(options.corpus)
    generated = [generated_page() for _ in range(options.pages)]
    samples = Samples([scan.page for scan in training], receipts, printed, generated, crops)
    _log(f"{len(training)} scans, {len(printed)} printed pages, {len(crops.signatures)} signatures to paste")

    average = network = _mean_of(options.start).to(memory_format=torch.channels_last)
    with ThreadPoolExecutor(options.threads, initializer=torch.set_flush_denormal, initargs=(True,)) as threads:
        for average in train(network, samples, options.steps, options.pace, threads):
            if options.checkpoint:
                torch.save(average.state_dict(), options.checkpoint)

    unseen = [*(scan for scan in scans if scan.is_held_out), *load_scans(more / "pages")]
    pages = [judge(average.eval(), scan) for scan in unseen]
    report(pages)
    slope, shift = calibration(pages)
    _log(f"calibration: slope {slope:.3f}, shift {shift:.3f}")
    examples = [
        page for kind in (samples.scans, printed, receipts) for page in random.choices(kind, k=EXAMPLES_OF_A_KIND)
    ]
    export(average, slope, shift, examples, options.out)


if __name__ == "__main__":
    main()
