"""Real born-digital pages without a signature, to sign and to learn their logos and figures from."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pypdfium2

from ink import FINE, SEEN_PIXELS, Page, large_marks

# US federal documents, which are in the public domain. bench/signatures.ts leaves them out of its false alarms.
TAGGED_OWNERS = ("GSA/", "usdoj-crt/", "DOI-ONRR/")


def _rendered(file: Path) -> Iterator[Page]:
    for page in pypdfium2.PdfDocument(file):
        scale = FINE * (SEEN_PIXELS / (page.get_width() * page.get_height())) ** 0.5
        image = np.array(page.render(scale, grayscale=True).to_pil().convert("L"))
        yield Page(image, lookalikes=large_marks(image))


def load_printed(corpus: Path) -> list[Page]:
    tagged = corpus / "tagged/layout"
    rows = csv.DictReader((tagged / "sources.tsv").read_text().splitlines(), delimiter="\t")
    files = [tagged / "pdfs" / row["file"] for row in rows if row["repository"].startswith(TAGGED_OWNERS)]
    return [page for file in files + sorted(corpus.glob("tables/*.pdf")) for page in _rendered(file)]
