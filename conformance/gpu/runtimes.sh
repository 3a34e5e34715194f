# shellcheck shell=sh
# Where the runtimes of the other APIs are. scripts/runtimes.sh installs them there, and each device's `start` looks
# there. The caller sets `devices` to this folder.
: "${devices:?}"
runtimes=${RIGCOAT_RUNTIMES:-${XDG_CACHE_HOME:-${HOME:-.}/.cache}/rigcoat}
case $runtimes in /*) ;; *) runtimes=$PWD/$runtimes ;; esac

# A folder is named after what it was made from, so that checkouts of different versions can share the place.
checksum() { cat "$@" | cksum | cut -d ' ' -f 1; }
# shellcheck disable=SC2034
{
    node_folder=$runtimes/node-$(checksum "$devices/webgpu/package-lock.json")
    dawn_package=$node_folder/node_modules/webgpu
    d3d12_folder=$runtimes/d3d12-$(checksum "$devices/d3d12/device.cpp" "$devices/records.hpp" "$devices/webgpu/package-lock.json")
    swiftshader_driver=/usr/lib/chromium/vk_swiftshader_icd.json
}

# missing API WHAT
missing() {
    echo "rigcoat-shaders: $2; \`./run conform --api $1\` in a checkout of rigcoat installs it" >&2
    exit 2
}

use_wine_prefix() {
    export WINEPREFIX="$1" WINEDEBUG="${WINEDEBUG:--all}" WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe='
}
