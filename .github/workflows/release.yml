name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    # The system that Stet is tested on. The binary that it links needs only glibc 2.28.
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends make git ca-certificates
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Check that the tag names this version
        run: grep -F "project(stet VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - run: make test
      - run: make test-portable test-packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages/*
          if-no-files-found: error

  github:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}

  # These two use trusted publishing, so each is off until its registry knows this workflow and the variable is set.
  pypi:
    needs: github
    if: vars.PUBLISH_TO_PYPI == 'true'
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: packages
      - run: mkdir dist && mv ./*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1

  npm:
    needs: github
    if: vars.PUBLISH_TO_NPM == 'true'
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: packages
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      # The main package goes last, since it depends on the others.
      - run: for package in ./stet-cli-linux-*.tgz "./stet-cli-${GITHUB_REF_NAME#v}.tgz"; do npm publish "$package"; done
