#!/usr/bin/env bash
# Sourced from the project's folder. Gives a bare Debian that has only make, and runs commands in it.
# MIRROR names another archive, as Ubuntu's suites need. KEEP=1 leaves the root in place, to look into.

make_root() {
  local suite=$1 components=main
  if ((EUID != 0)); then
    echo "Making a fresh root needs root. Run this with sudo." >&2
    exit 1
  fi
  scripts/setup fresh
  root=$(mktemp -d "${TMPDIR:-/var/tmp}/stet-$suite-XXXXXX")
  chmod 755 "$root"
  [[ -n ${KEEP:-} ]] || trap 'rm -rf --one-file-system "$root"' EXIT

  echo "Making a bare $suite in $root"
  [[ ${MIRROR:-} != *ubuntu* ]] || components=main,universe
  unshare --mount debootstrap --variant=minbase --components=$components --include=make "$suite" "$root" ${MIRROR:+"$MIRROR"} >build/debootstrap.log
  cp /etc/hosts /etc/resolv.conf "$root/etc/"
  cp /etc/ssl/certs/ca-certificates.crt "$root/etc/outer-certificates.crt"
  # No package may start a service there.
  install -m 755 /dev/stdin "$root/usr/sbin/policy-rc.d" <<<$'#!/bin/sh\nexit 101'
}

# The root reaches the network as this machine does, and inherits nothing else.
in_root() {
  local proxies
  mapfile -t proxies < <(env | grep -iE '^(https?|no)_proxy=')
  # shellcheck disable=SC2016
  unshare --mount --pid --fork --kill-child sh -ec '
    mount -t proc proc "$0/proc"
    mount --rbind /dev "$0/dev"
    mount --rbind /sys "$0/sys"
    exec chroot "$0" env -i "$@"' "$root" \
    HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin "${proxies[@]}" \
    {NODE_EXTRA_CA_CERTS,PIP_CERT}=/etc/outer-certificates.crt "$@"
}
