#!/usr/bin/env bash
# Trains models/worn-print.traineddata.gz. Usage: train.sh [options of train.py]
# It needs Debian's packages tesseract-ocr-eng, xfonts-base and xfonts-terminus.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=${DOCAI_TRAINING_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/docai/training}

python3 -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet --no-compile --requirement "$here/requirements.txt"
xargs npm install --prefix "$work/ocr-fonts" --silent --ignore-scripts <"$here/fonts.txt"
exec "$work/venv/bin/python" -B "$here/train.py" --fonts "$work/ocr-fonts" "$@"
