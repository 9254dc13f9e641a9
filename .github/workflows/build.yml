name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The Linux packages need the builder's glibc or later, and Debian 12's is older.
          - os: ubuntu-24.04
            container: python:3.11-bookworm
          - os: windows-latest
          - os: macos-latest
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - if: runner.os != 'Linux'
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: python packaging/run.py lint
      - run: python packaging/run.py test -q
      - if: runner.os == 'Windows'
        run: choco install nsis --no-progress
      - run: python packaging/run.py build
      - uses: actions/upload-artifact@v4
        with:
          name: roc-workbench-${{ runner.os }}
          path: |
            dist/*.tar.xz
            dist/*.deb
            dist/*-setup.exe
            dist/*.dmg

  versions:
    strategy:
      fail-fast: false
      matrix:
        include:
          - end: lowest
            python: "3.11"
          - end: newest
            python: "3.x"
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python packaging/run.py versions ${{ matrix.end }} -q
