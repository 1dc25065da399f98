#!/usr/bin/env bash
# Spreads every pair of the given fonts over GPUs, or over machines, with GNU parallel.
# Usage: [GPUS=4] [MACHINES=host1,host2] parallel.sh FONT...
# Each machine needs fontblend on its PATH and this folder at the same path, as on a shared drive.
set -euo pipefail
fonts=("$@")
for ((i = 0; i < $#; i++)); do
  for b in "${fonts[@]:i+1}"; do printf '%s\0%s\0' "${fonts[i]}" "$b"; done
done |
  parallel --null --max-args 2 --jobs "${GPUS:-1}" --sshlogin "${MACHINES:-:}" --workdir "$PWD" \
    "CUDA_VISIBLE_DEVICES=\$((({%} - 1) % ${GPUS:-1}))" fontblend --json -o "'blends/{a}-{b}.ttf'" -- {1} {2} >blends.jsonl
