#!/usr/bin/env bash
# Installs llama.cpp's server and a small chat model in a folder, for tests. Needs micromamba, python3 and curl.
set -euo pipefail
# Apache-2.0.
MODEL=${HF_ENDPOINT:-https://huggingface.co}/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/12fd25f77366fa6b3b4b768ec3050bf629380bac

[ -x "$1/bin/llama-server" ] || micromamba create --quiet --yes --prefix "$1" --channel conda-forge llama.cpp
[ -f "$1/model.gguf" ] && exit

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for file in config.json tokenizer.json tokenizer_config.json model.safetensors; do
  curl --fail --silent --show-error --location --retry 3 --output "$scratch/$file" "$MODEL/$file"
done
python3 -m venv "$scratch/python"
"$scratch/python/bin/pip" install --quiet --disable-pip-version-check --no-compile gguf==0.17.1
"$scratch/python/bin/python" "$(dirname "$0")/to_gguf.py" "$scratch" "$scratch/model.gguf"
mv "$scratch/model.gguf" "$1/model.gguf"
