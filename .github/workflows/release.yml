# Builds both downloads for a tag such as v0.1.0, and publishes them. This file has never been run.
name: release
on:
  push:
    tags: ["v*"]

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    strategy:
      matrix:
        system: [linux, windows]
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - if: matrix.system == 'windows'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/release.sh ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: build-release/${{ matrix.system }}/flowbake-*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum flowbake-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes flowbake-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
