#!/bin/sh
# Makes a Raspberry Pi into a Charmtray that starts at boot. Run it again to upgrade.
#
#   sudo hardware/install.sh [--uninstall]
#
# DESTDIR puts every file under another root, as with make.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/scripts/common.sh"
umask 022

home=${DESTDIR:-}/opt/charmtray
unit=${DESTDIR:-}/etc/systemd/system/charmtray.service
command=${DESTDIR:-}/usr/local/bin/charmtray
data=${DESTDIR:-}/var/lib/charmtray
python=${DESTDIR:-}/usr/bin/python3
# Generous, for an old Pi on a slow card.
start_timeout_s=90
# The oldest that the camera's code is tested against. Desktop images may come with an older one.
oldest_picamera2=0.3.31

refuse_unfit_system() {
    # uname would not do: the 32-bit system boots a 64-bit kernel on a Pi 4 or 5.
    [ "$(getconf LONG_BIT)" = 64 ] ||
        fail "This system is 32-bit, and onnxruntime and OpenCV have no builds for that;" \
            "write the 64-bit Raspberry Pi OS to the card with Raspberry Pi Imager."
    is_recent_python "$python" ||
        fail "This system has no Python 3.11 or newer; use Raspberry Pi OS Bookworm or Trixie."
}

has_recent_picamera2() {
    dpkg --compare-versions "$(dpkg-query --show --showformat '${Version}' python3-picamera2)" \
        ge $oldest_picamera2
}

upgrade_old_picamera2() {
    has_recent_picamera2 && return
    echo "Upgrading python3-picamera2 with apt." >&2
    apt-get update -qq >&2 || true
    DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends \
        python3-picamera2 </dev/null >&2 || true
    has_recent_picamera2 ||
        fail "picamera2 is older than $oldest_picamera2, so Charmtray was not installed;" \
            "run \`sudo apt update && sudo apt full-upgrade\`, and then this again."
}

# The running release is not touched until the new one has loaded its models and read some dice.
build_release() {
    mkdir -p "$home"
    release=$(mktemp -d "$home/release.XXXXXX")
    trap 'rm -rf "$release" "$release.lock"' EXIT
    trap 'exit 130' INT TERM HUP
    "$python" -I "$root/scripts/environment.py" "$release" --system --copy
    trial=$("$release/bin/charmtray" doctor --camera demo --port 0 --data "$release/trial" 2>&1) ||
        fail "$trial
The new release does not work here, so nothing was changed; mend the above and run this again."
    "$release/bin/python" -I -c 'import picamera2' ||
        fail "picamera2 will not import, so nothing was changed; run \`sudo apt full-upgrade\`."
    rm -rf "$release/trial"
    install -m 644 "$root/hardware/charmtray.service" "$release"
}

# run_release FOLDER
# Makes this release the service, and fails if it does not start.
run_release() {
    [ ! -e "$unit" ] || systemctl stop charmtray
    ln -sfn "$1" "$home/current"
    mkdir -p "$(dirname "$command")" "$(dirname "$unit")"
    ln -sfn "$home/current/bin/charmtray" "$command"
    install -m 644 "$1/charmtray.service" "$unit"
    # A Pi is often unplugged the moment that it seems to be done.
    sync "$unit"
    sync --file-system "$1"
    # The server writes this once it listens.
    rm -f "$data/server.json"
    systemctl daemon-reload
    systemctl enable --quiet charmtray
    systemctl restart charmtray
    waited_s=0
    until [ -e "$data/server.json" ]; do
        [ $((waited_s += 1)) -le $start_timeout_s ] || return 1
        sleep 1
    done
}

# The old release is kept, with its unit, until the new one has started.
switch_to_release() {
    id charmtray >/dev/null 2>&1 ||
        useradd --system --user-group --home-dir /var/lib/charmtray --shell /usr/sbin/nologin \
            charmtray
    previous=
    if [ -e "$home/current" ] && [ -e "$unit" ]; then
        previous=$(readlink "$home/current")
        cp "$unit" "$previous/charmtray.service"
    fi
    trap - EXIT
    why="\`journalctl -u charmtray\` says why."
    if ! run_release "$release"; then
        [ -n "$previous" ] || fail "Charmtray is installed but did not start; $why"
        run_release "$previous" || fail "Neither the new release nor the old one starts; $why"
        rm -rf "$release" "$release.lock"
        fail "The new release did not start, so the old one is running again; $why"
    fi
    for old in "$home"/release.*; do
        [ "$old" = "$release" ] || rm -rf "$old"
    done
}

install_charmtray() {
    refuse_unfit_system
    apt_install python3-picamera2 python3-venv avahi-daemon
    upgrade_old_picamera2
    build_release
    switch_to_release
    echo "Charmtray is installed, and starts whenever the Pi does."
    # This ends with the QR code. A camera that is not connected yet does not fail the install.
    "$command" doctor --data "$data" || true
}

uninstall_charmtray() {
    [ ! -e "$unit" ] || systemctl disable --quiet --now charmtray
    rm -rf "$unit" "$command" "$home"
    systemctl daemon-reload
    # The user stays too, so that the data keeps its owner.
    echo "Charmtray is removed. Your campaigns are still in $data, for the next install."
}

case "$*" in
"") action=install_charmtray ;;
--uninstall) action=uninstall_charmtray ;;
*)
    echo "Usage: sudo $0 [--uninstall]" >&2
    exit 2
    ;;
esac
[ "$(id -u)" = 0 ] || fail "This changes the system, so run it as \`sudo $0${*:+ $*}\`."
have systemctl || fail "This system has no systemd; use scripts/run instead of installing."
$action
