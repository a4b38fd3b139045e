name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --editable ".[dev]"
      - run: python -m pytest --numprocesses auto

  zip:
    runs-on: windows-latest
    timeout-minutes: 15
    env:
      UNPACKED: 내 블로그 이사
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install uv
      - name: Build the zip from this job's Python
        run: python -m tools.windows.build $env:pythonLocation
      - name: Unpack it as a user would, and migrate the sample blog
        run: |
          Expand-Archive dist/*.zip $env:UNPACKED
          & "./$env:UNPACKED/tistory2wp/tistory2wp.cmd" migrate fixtures/sample-blog/sample-1-1 --site https://new.example --offline
      - uses: actions/upload-artifact@v4
        with:
          name: tistory2wp-windows
          path: dist/*.zip
          if-no-files-found: error
