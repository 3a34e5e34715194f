# shellcheck shell=bash
# Installs what the graphics APIs other than Vulkan need. The caller has read common.sh. Debian's packages go to the
# system, and the rest to $RIGCOAT_RUNTIMES, which is ~/.cache/rigcoat by default.
devices=${root:?}/conformance/gpu
# shellcheck source=conformance/gpu/runtimes.sh
source "$devices/runtimes.sh"

# install_folder FOLDER WHAT COMMAND...: unless FOLDER is there, runs the command in a new one, which takes that name
# only when it is whole.
install_folder() {
    local folder=$1
    [[ ! -d $folder ]] || return 0
    mkdir -p "$runtimes" || fail "cannot make $runtimes; RIGCOAT_RUNTIMES names another place"
    (
        if command -v flock >/dev/null; then flock 9; fi
        [[ ! -d $folder ]] || exit 0
        echo "run: installing $2 in $folder" >&2
        rm -rf "$folder.part"
        mkdir "$folder.part" && cd "$folder.part" && "${@:3}" 9>&- && mv "$folder.part" "$folder" && exit
        rm -rf "$folder.part"
        fail "could not install $2"
    ) 9>>"$runtimes/.lock" >&2 </dev/null
}

# Dawn, and Microsoft's two HLSL compilers, are the npm package `webgpu`. It lands in $dawn_package.
need_node_packages() {
    command -v node >/dev/null || need_packages nodejs
    [[ ! -d $node_folder ]] || return 0
    command -v npm >/dev/null || need_packages npm
    command -v npm >/dev/null || fail "install Node and npm, then run this again"
    install_folder "$node_folder" "Dawn, the npm package webgpu," fetch_node_packages
}

fetch_node_packages() {
    cp "$devices"/webgpu/package{,-lock}.json . && npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier
}

# Wine with a prefix, which it exports, and MinGW as $mingw.
mingw=x86_64-w64-mingw32-g++-posix
need_wine() {
    need_packages g++-mingw-w64-x86-64-posix wine wine64
    command -v "$mingw" >/dev/null || mingw=x86_64-w64-mingw32-g++
    type wine "$mingw" &>/dev/null || fail "install Wine and MinGW's g++, then run this again"
    install_folder "$runtimes/wine" "a Wine prefix" make_wine_prefix
    use_wine_prefix "$runtimes/wine"
}

make_wine_prefix() {
    use_wine_prefix "$PWD"
    DISPLAY='' wineboot --init && wineserver --wait
}

build_d3d12_device() {
    "$mingw" -std=c++20 -O1 -static -s -Wall -Wextra -Wno-missing-field-initializers "$devices/d3d12/device.cpp" \
        -o device.exe -ld3d12 -ldxgi -ld3dcompiler_47 && cp "$dawn_package/dist/win32-x64/d3dcompiler_47.dll" .
}

# Debian has SwiftShader only as a part of Chromium.
need_swiftshader() {
    need_packages chromium-common
    [[ -f $swiftshader_driver ]] || fail "SwiftShader is not at $swiftshader_driver"
}

# need_api NAME: all that `conform --api NAME` needs besides the build.
need_api() {
    case $1 in
    opengl)
        need_packages libegl1 libegl-mesa0 libgl1-mesa-dri
        ;;
    webgpu)
        need_node_packages
        if [[ ! -f $swiftshader_driver ]] && ! "$devices/webgpu/start" </dev/null &>/dev/null; then
            echo "run: Dawn takes none of the Vulkan drivers here, so it needs SwiftShader or a newer Mesa" >&2
            need_swiftshader
        fi
        ;;
    d3d12)
        need_node_packages
        need_packages xvfb
        (
            need_wine
            install_folder "$d3d12_folder" "the Direct3D 12 program" build_d3d12_device
        )
        ;;
    esac
}
