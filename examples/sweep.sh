#!/usr/bin/env bash
# Makes the sweep in the README. Run it from the project's root.
fontblend fonts/Lato-Black.ttf fonts/EBGaramond12-Regular.otf --sweep 3 --chars U+20-17F \
  -o 'target/sweep/{a}-{b}-{lambda}.ttf' --proof docs/sweep.png --text 'Hamburgefonstiv, Quick Waltz 1984'
