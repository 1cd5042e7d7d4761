# A version tag builds and smoke-tests the program on each system, then drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # Old ones, as the program needs a C library, or a macOS, as new as its builder's.
        include:
          - os: ubuntu-latest
            image: debian:12
          - os: windows-latest
          - os: macos-15
    runs-on: ${{ matrix.os }}
    container:
      image: ${{ matrix.image }} # With none, the job runs on the host.
      options: --cap-add SYS_ADMIN # The smoke test cuts off the network with unshare.
    defaults:
      run:
        shell: bash
    steps:
      - if: runner.os == 'Linux' # Without git, the checkout would not be a clone.
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git python-is-python3 python3-venv
          git config --system --add safe.directory '*' # The workspace belongs to the host's user.
      - uses: actions/checkout@v4
      - if: runner.os != 'Linux'
        uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: .ci/packages # The C compiler and the other tools that the build needs there.
      - run: python packaging/build.py
      - run: python run.py --test tests/packaging/smoke.py -k built
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: dist/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes goed-desktop-*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
