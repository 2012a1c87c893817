name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - name: Check files out as they are stored
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        id: oldest
        with:
          python-version: "3.9"
          update-environment: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Name the oldest Python that hooks support
        env:
          OLDEST: ${{ steps.oldest.outputs.python-path }}
        run: echo "BATON_TEST_PYTHON39=$OLDEST" >> "$GITHUB_ENV"

      - if: runner.os == 'Linux'
        uses: actions/setup-node@v4
        with:
          node-version: 20
      - if: runner.os == 'Linux'
        name: Lint, and test with the real hosts
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq tmux bubblewrap socat
          # Ubuntu forbids the user namespaces that the private network and the hosts' sandboxes need.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          make test

      - if: runner.os != 'Linux'
        name: Test without the hosts
        run: |
          python -m pip install -e ".[dev]"
          python -m pytest -n 2 -m "not host"
