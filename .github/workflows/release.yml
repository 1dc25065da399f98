name: Release wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          rust-toolchain: stable
          manylinux: "2_28"
      - name: Install with pipx, and blend on both engines outside the checkout
        run: |
          python -m pip install pipx
          python -m pipx install "$(echo dist/*.whl)[cpu]"
          program="$(python -m pipx environment --value PIPX_BIN_DIR)/fontblend"
          cp fonts/Lato-Regular.ttf fonts/lobster.otf "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"
          "$program" doctor
          for device in cpu builtin; do
            "$program" Lato-Regular.ttf lobster.otf --chars Hello --device "$device" --json | grep "\"engine\":\"$device\""
          done
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl
