#!/usr/bin/env bash
# Blends every pair of the given fonts into blends/, with a line of JSON for each in blends.jsonl.
# Usage: loop.sh FONT...
while (($# > 1)); do
  a=$1
  shift
  for b in "$@"; do
    fontblend --json -o 'blends/{a}-{b}.ttf' -- "$a" "$b"
  done
done >blends.jsonl
