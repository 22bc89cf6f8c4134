#!/usr/bin/env bash
# Trains models/signatures.onnx. Usage: train.sh FOLDER [options of train.py]
# FOLDER holds page images and labels.jsonl, as docs/signature-detector.md describes.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=${DOCAI_TRAINING_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/docai/training}
# That commit's scripts trained it from ResNet-18.
FIRST_MODEL=9703b6d:models/signatures.onnx

python3 -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet --requirement "$here/requirements.txt"
cut -d ' ' -f 2 "$here/fonts.txt" | xargs npm install --prefix "$work/fonts" --silent --ignore-scripts
git -C "$here" show "$FIRST_MODEL" >"$work/first-signatures.onnx"
# Otherwise each step's memory goes back to the system, and asking for it again takes a third of the time.
export MALLOC_MMAP_THRESHOLD_=2000000000 MALLOC_TRIM_THRESHOLD_=4000000000
# The runtime's published builds report their use to Microsoft otherwise.
export ORT_DISABLE_TELEMETRY=1
exec "$work/venv/bin/python" "$here/train.py" --start "$work/first-signatures.onnx" --fonts "$work/fonts" "$@"
