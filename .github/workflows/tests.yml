name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Linux, with every check
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # .ci/run installs the browsers under Debian's package names, which Ubuntu does not have.
    container:
      image: debian:13
      options: --init --shm-size=1g
    steps:
      # With git there, the checkout is a real clone, which the test of installing from a git URL needs.
      - run: apt-get update -qq && apt-get install -qq --no-install-recommends ca-certificates git python3
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # The folder belongs to the runner's user, and the container runs as root.
      - run: chown -R root:root .
      - run: bash .ci/run

  other:
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      # The tests build a static site, which needs npm. On Linux, .ci/run installs it.
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      # With CI set, the tests that need Linux's Firefox and WebKit would fail, where they should skip.
      - run: CI='' python tests/run
        shell: bash
