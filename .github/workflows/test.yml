# Linted with actionlint, but never run.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      # The oldest Rust that the package supports, which also keeps the lints from drifting.
      - run: rustup toolchain install 1.94 --profile default && rustup default 1.94
      - run: .ci/run

  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      # Tests compare text files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - run: sudo apt-get install -y nasm
        if: matrix.os == 'ubuntu-latest'
      - run: cargo test --locked
      - run: packaging/release.sh
      - run: packaging/check.sh dist/*.tar.gz
        if: runner.os != 'Windows'
      - uses: actions/upload-artifact@v4
        with:
          name: sst1-${{ matrix.os }}
          path: dist/*.tar.gz
          if-no-files-found: error
