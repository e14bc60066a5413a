#!/bin/sh
# image.sh FOLDER PYTHON
# Builds a disk of Debian 12 with what Raspberry Pi OS Lite has, and the means to test its Wi-Fi.
# All is done natively, since emulation is many times slower. Nothing on the disk is started here.
set -eu
folder=$1
python=$2
disk=$folder/root

like_the_pi="avahi-daemon dbus dnsmasq-base iproute2 iw kmod linux-image-amd64 network-manager
    nftables polkitd python3-venv rfkill systemd-sysv udev wireless-regdb wpasupplicant"
for_the_test="busybox curl hostapd qemu-guest-agent"

install_debian() {
    debootstrap --variant=minbase bookworm "$disk"
    printf '#!/bin/sh\nexit 101\n' >"$disk/usr/sbin/policy-rc.d"
    chmod +x "$disk/usr/sbin/policy-rc.d"
    mkdir -p "$disk/etc/initramfs-tools/conf.d"
    echo MODULES=list >"$disk/etc/initramfs-tools/conf.d/small"
    printf '%s\n' virtio_pci virtio_blk ext4 crc32c_generic >"$disk/etc/initramfs-tools/modules"
    chroot "$disk" apt-get update -qq
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive chroot "$disk" apt-get install -qqy --no-install-recommends \
        -o Dpkg::Options::=--force-unsafe-io -o Dpkg::Options::=--force-confold \
        $like_the_pi $for_the_test
    chroot "$disk" apt-get clean
    rm "$disk/usr/sbin/policy-rc.d"
}

# Debian has no picamera2. This one finds no camera.
install_picamera2() {
    package=$disk/picamera2
    mkdir -p "$package/DEBIAN" "$package/usr/lib/python3/dist-packages"
    printf '%s\n' "Package: python3-picamera2" "Version: 0.3.31" "Architecture: all" \
        "Maintainer: Charmtray" "Description: A stand-in" >"$package/DEBIAN/control"
    printf 'class Picamera2:\n    global_camera_info = list\n' \
        >"$package/usr/lib/python3/dist-packages/picamera2.py"
    chroot "$disk" sh -c 'dpkg-deb --build picamera2 && dpkg --install picamera2.deb'
}

# The installer's pip then has only Charmtray to install.
install_dependencies() {
    "$python" -m pip install --quiet --no-index --find-links "$folder/share/wheels" \
        --target "$disk/usr/local/lib/python3.11/dist-packages" \
        --requirement "$folder/requirements.txt"
}

configure() {
    echo traypi >"$disk/etc/hostname"
    printf '127.0.0.1 localhost\n127.0.1.1 traypi\n' >"$disk/etc/hosts"
    printf '%s\n' "/dev/vda / ext4 defaults 0 0" "share /mnt 9p trans=virtio,ro,msize=512000 0 0" \
        >"$disk/etc/fstab"
    # The Pi has the first radio. The house's router and a tablet get the others.
    echo "options mac80211_hwsim radios=3 support_p2p_device=0" >"$disk/etc/modprobe.d/radios.conf"
    echo mac80211_hwsim >"$disk/etc/modules-load.d/radios.conf"
    printf '[keyfile]\nunmanaged-devices=interface-name:wlan1;interface-name:wlan2\n' \
        >"$disk/etc/NetworkManager/conf.d/radios.conf"
    # The demo tray would use up the emulated processor.
    echo 'OPTIONS="--camera none"' >"$disk/etc/default/charmtray"
    chroot "$disk" systemctl mask hostapd.service serial-getty@ttyS0.service apt-daily.timer
}

install_debian
install_picamera2
install_dependencies
configure
cp "$disk/vmlinuz" "$disk/initrd.img" "$folder"
mke2fs -q -t ext4 -d "$disk" "$folder/fresh.img" 4G
