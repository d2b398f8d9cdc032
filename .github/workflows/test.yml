name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Tests that need the corpus, or a program that a runner lacks, are skipped here. .ci/run skips none.
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Install a desktop and outside programs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          grep -v '^#' .ci/debian-packages | xargs sudo apt-get install -y -qq --no-install-recommends
      - run: npm install --no-package-lock
        working-directory: tests/node
      - run: python -m pip install --upgrade pip
      - run: python -m pip install -e ".[test]" --group lint
      - run: ruff check
      - run: ruff format --check
      - run: mypy
      - run: lint-imports
      - run: pytest -n auto
      - run: python -m tests.install --source wheel --installer pip
