# shellcheck shell=sh
# What the scripts share. Set `root` to the checkout, then source this file.

: "${root:?set root to the checkout}"
# onnxruntime would otherwise report its use to its makers.
export ORT_DISABLE_TELEMETRY=1

fail() {
    echo "$*" >&2
    exit 1
}

have() {
    command -v "$1" >/dev/null 2>&1
}

is_recent_python() {
    "$1" -I -S -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1
}

# environment FOLDER [--extra NAME]... [--pin REQUIREMENT]...
# Brings the virtual environment FOLDER of the checkout up to date, and sets `bin` to its programs.
environment() {
    folder=$root/$1
    shift
    bin=$folder/bin
    if grep -qs "Raspberry Pi" /proc/device-tree/model; then
        is_recent_python /usr/bin/python3 ||
            fail "This Raspberry Pi OS is too old; install the 64-bit Bookworm or Trixie."
        /usr/bin/python3 -I "$root/scripts/environment.py" "$folder" --system "$@" || exit
        return
    fi
    finished=
    [ ! -e "$folder/installed-charmtray" ] || finished=$bin/python
    # The newest Python may have no wheels of onnxruntime and OpenCV yet, so it comes last.
    for python in ${PYTHON:+"$PYTHON"} ${finished:+"$finished"} \
        python3.13 python3.12 python3.11 python3.14 python3 python; do
        if is_recent_python "$python"; then
            "$python" -I "$root/scripts/environment.py" "$folder" "$@" || exit
            return
        fi
    done
    fail "Charmtray needs Python 3.11 or newer and found none; install it" \
        "(\`sudo apt install python3-venv\` or \`brew install python\`), or set PYTHON to its path."
}

# PyTorch lives apart, so that playing and testing never need it. The renderer needs the fonts.
training_environment() {
    # shellcheck disable=SC2046
    apt_install $(sed 's/#.*//' "$root/training/fonts.apt")
    environment .venv-train --extra train
}

# The Pi source is tested against Bookworm's release and the newest. They stay out of the
# environment, where on a Pi they would hide apt's.
fetch_picamera2() {
    for release in 0.3.31 0.3.38; do
        target=$root/.cache/picamera2/$release
        [ -d "$target/picamera2" ] ||
            "$bin/python" -m pip install --quiet --disable-pip-version-check --no-deps \
                --target "$target" "picamera2==$release" >&2 ||
            fail "pip could not fetch picamera2 $release; check the network and try again."
    done
}

# apt_install PACKAGE...
# Installs whichever of these Debian packages are missing.
apt_install() {
    have apt-get || fail "There is no apt here; install these yourself and run this again: $*."
    missing=
    for package; do
        dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null |
            grep -q "ok installed" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    echo "Installing$missing with apt." >&2
    # One unreachable source should not stop packages that the others have.
    $sudo apt-get update -qq >&2 || true
    # shellcheck disable=SC2086
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends \
        $missing </dev/null >&2 ||
        fail "apt could not install$missing; check the network and run this again."
}

# Runs a check and notes its failure, so that one run shows everything that is wrong.
failed=
check() {
    name=$1
    shift
    echo "== $name"
    started=$(date +%s)
    # A subshell, so that a check that exits or changes folder affects no other.
    ("$@") || failed="$failed, $name"
    echo "== $name took $(($(date +%s) - started)) s"
}

verdict() {
    [ -z "$failed" ] || fail "Failed: ${failed#, }."
    echo "All passed."
}
