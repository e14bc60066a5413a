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
rules=${DESTDIR:-}/etc/polkit-1/rules.d/50-charmtray.rules
hotspot_name=${DESTDIR:-}/etc/NetworkManager/dnsmasq-shared.d/charmtray.conf
command=${DESTDIR:-}/usr/local/bin/charmtray
data=${DESTDIR:-}/var/lib/charmtray
saved_data=$data.before-upgrade
python=${DESTDIR:-}/usr/bin/python3
# Generous, for an old Pi on a slow card.
start_timeout_s=90
# A release counts as started once it has also kept running for this long.
steady_s=5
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

install_picamera2() {
    has_recent_picamera2 2>/dev/null && return
    apt-get update -qq >&2 || true
    if ! apt-cache show python3-picamera2 >/dev/null 2>&1; then
        echo "This system has no picamera2, so use a webcam or a phone as the camera." >&2
        return
    fi
    echo "Installing python3-picamera2 with apt." >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends \
        python3-picamera2 </dev/null >&2 || true
    has_recent_picamera2 ||
        fail "picamera2 is missing or older than $oldest_picamera2, so Charmtray was not" \
            "installed; run \`sudo apt update && sudo apt full-upgrade\`, and then this again."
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
    ! has_recent_picamera2 2>/dev/null || "$release/bin/python" -I -c 'import picamera2' ||
        fail "picamera2 will not import, so nothing was changed; run \`sudo apt full-upgrade\`."
    rm -rf "$release/trial"
    install -m 644 "$root/hardware/charmtray.service" "$release"
}

prepare_system() {
    id charmtray >/dev/null 2>&1 ||
        useradd --system --user-group --home-dir /var/lib/charmtray --shell /usr/sbin/nologin \
            charmtray
    install -D -m 644 "$root/hardware/charmtray.rules" "$rules"
    # Older tablets ask the hotspot for the name that is on the card, and not by mDNS.
    mkdir -p "$(dirname "$hotspot_name")"
    echo "address=/$(uname -n).local/10.42.0.1" >"$hotspot_name"
}

# A new release upgrades the journal and other files as it starts, after which the old one cannot
# open them. What lies in folders, such as pictures, is never changed in place, so links will do.
save_data() {
    rm -rf "$saved_data"
    cp -a --link "$data/." "$saved_data" 2>/dev/null || cp -au "$data/." "$saved_data" || return 1
    find "$data/" -maxdepth 1 -type f -exec cp -a --remove-destination -t "$saved_data" {} +
}

restore_data() {
    folder=$(realpath "$data")
    if ! mv -T "$folder" "$release/data" || ! mv -T "$saved_data" "$folder"; then
        fail "The new release did not start, and the data could not be put back. As it was" \
            "before the upgrade, it is in $saved_data; copy it to $data."
    fi
}

# run_release FOLDER
# Makes this release the service, and fails if it does not start.
run_release() {
    ln -sfn "$1" "$home/current"
    mkdir -p "$(dirname "$command")" "$(dirname "$unit")"
    ln -sfn "$home/current/bin/charmtray" "$command"
    install -m 644 "$1/charmtray.service" "$unit"
    # The server writes this once it listens.
    rm -f "$data/server.json"
    systemctl daemon-reload
    systemctl enable --quiet charmtray
    # A Pi is often unplugged the moment that it seems to be done.
    sync
    systemctl restart charmtray
    waited_s=0
    running_s=0
    while [ $running_s -lt $steady_s ]; do
        sleep 1
        systemctl is-active --quiet charmtray || return 1
        [ $((waited_s += 1)) -le $start_timeout_s ] || return 1
        [ ! -e "$data/server.json" ] || running_s=$((running_s + 1))
    done
}

# The old release is kept, with its unit and its data, until the new one has started.
switch_to_release() {
    previous=
    if [ -e "$home/current" ] && [ -e "$unit" ]; then
        previous=$(readlink "$home/current")
        cp "$unit" "$previous/charmtray.service"
        systemctl stop charmtray
        if [ -d "$data" ] && ! save_data; then
            rm -rf "$saved_data"
            systemctl start charmtray
            fail "There is no room to keep a copy of $data, so nothing was changed."
        fi
    fi
    trap - EXIT
    why="\`journalctl -u charmtray\` says why."
    if ! run_release "$release"; then
        [ -n "$previous" ] || fail "Charmtray is installed but did not start; $why"
        systemctl stop charmtray
        [ ! -d "$saved_data" ] || restore_data
        run_release "$previous" || fail "Neither the new release nor the old one starts; $why"
        rm -rf "$release" "$release.lock"
        fail "The new release did not start, so the old one is running again; $why"
    fi
    for old in "$home"/release.* "$saved_data"; do
        [ "$old" = "$release" ] || rm -rf "$old"
    done
}

install_charmtray() {
    refuse_unfit_system
    apt_install python3-venv avahi-daemon dnsmasq-base iw polkitd
    install_picamera2
    build_release
    prepare_system
    switch_to_release
    echo "Charmtray is installed, and starts whenever the Pi does."
    # This ends with the QR code. A camera that is not connected yet does not fail the install.
    "$command" doctor --data "$data" || true
}

uninstall_charmtray() {
    [ ! -e "$unit" ] || systemctl disable --quiet --now charmtray
    rm -rf "$unit" "$rules" "$hotspot_name" "$command" "$home"
    systemctl daemon-reload
    # The user stays too, so that the data keeps its owner, and so does the hotspot's password.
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
