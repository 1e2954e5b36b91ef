#!/usr/bin/env bash
# Sourced by each script here. Enters the project, and names what is being packaged.
# shellcheck disable=SC2034
set -euo pipefail
umask 022
cd "$(dirname "${BASH_SOURCE[0]}")/.."

version=$(build/release/stet --version | cut -d' ' -f2)
summary="Fenced edits, code review and a writing critic for language models"
glibc=2.28
# Each kind of package has its own name for the processor.
machine=$(uname -m)
debian_architecture=$(dpkg --print-architecture)
node_architecture=$(node -p process.arch)

tools=$PWD/build/packaging/bin
portable=$PWD/build/portable
out=$PWD/build/packages
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
chmod 755 "$stage"
mkdir -p "$portable" "$out"
