#!/usr/bin/env bash
# Makes the extension for one platform, such as linux-x64. A .vsix is a zip, and vsce needs a newer Node than Debian's.
set -euo pipefail
umask 022
if (($# != 5)); then
  echo "Usage: $0 BINARY NOTICES VERSION TARGET OUT.vsix" >&2
  exit 2
fi
binary=$1 notices=$2 version=$3 target=$4 out=$5
here=$(dirname "$0")
"$here/../../scripts/setup" editor

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
install -D "$binary" "$stage/extension/bin/stet"
install -m 644 "$notices" "$stage/extension/THIRD-PARTY-NOTICES"
install -m 644 -t "$stage/extension" "$here/README.md" "$here/../../LICENSE"
install -D -m 644 -t "$stage/extension/icons" "$here"/icons/*
node "$here/stage.mjs" "$stage" "$version" "$target"
(cd "$stage" && zip -qrXD -nw packed.zip extension.vsixmanifest '[Content_Types].xml' extension)
install -D -m 644 "$stage/packed.zip" "$out"
