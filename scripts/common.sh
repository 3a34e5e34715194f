# shellcheck shell=bash
# What ./run, CI and the other scripts share. The caller sets `root` to the checkout.
: "${root:?}"

# shellcheck disable=SC2034
suite_packages=(
    g++ meson ninja-build pkg-config libglm-dev nlohmann-json3-dev rapidjson-dev libcli11-dev libstb-dev
    libb64-dev libmeshoptimizer-dev libdraco-dev
    glslang-tools libvulkan-dev mesa-vulkan-drivers vulkan-validationlayers
    catch2 librapidcheck-dev libbenchmark-dev python3 python3-numpy
)

fail() {
    echo "run: $*" >&2
    exit 2
}

# Installs those of the packages that are missing. Off Debian and Ubuntu it does nothing, and a failed build lists them.
need_packages() {
    command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || return 0
    local installed package missing=() as_root=()
    installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        grep -qxF "$package installed" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "run: installing ${missing[*]}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "install them as root, then run this again"
        as_root=(sudo)
    fi
    {
        "${as_root[@]}" apt-get update -qq &&
            "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
    } >&2 </dev/null || fail "could not install ${missing[*]}"
}

# The suffix of the LLVM tools to use. Debian 12's default clang is too old for the suite.
llvm_suffix() {
    if command -v clang-19 >/dev/null || grep -qs '^12' /etc/debian_version || apt-cache show clang-19 &>/dev/null; then
        echo -19
    fi
}

# build_targets FOLDER TARGET [meson options for a new folder...]
# Standard input and output are left alone, since `./run serve` speaks the port protocol on them.
build_targets() {
    local folder=$1 target=$2
    mkdir -p "$folder"
    (
        if command -v flock >/dev/null; then flock 9; fi
        if [[ ! -f $folder/build.ninja ]]; then
            meson setup "$folder" "$root" -Dvulkan=enabled -Dtests=enabled "${@:3}" ||
                fail "could not configure the build. It needs what Debian calls: ${suite_packages[*]}"
        fi
        if [[ $(ninja -C "$folder" -n "$target" 2>/dev/null) != *"no work to do"* ]]; then
            ninja -C "$folder" -j "$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)" "$target" ||
                fail "the build failed"
        fi
    ) 9>>"$folder/.lock" >&2 </dev/null
}

# build_sanitized TARGET: the one build with clang, in build-sanitized/. It serves the tests under ASan and UBSan, the
# fuzzers, and the line coverage of include/.
build_sanitized() {
    local llvm flags=(
        -fno-sanitize-recover=all "-fsanitize-coverage=inline-8bit-counters,pc-table"
        -fprofile-instr-generate -fcoverage-mapping "-fprofile-list=$root/scripts/covered.list"
    )
    llvm=$(llvm_suffix)
    need_packages "${suite_packages[@]}" "clang$llvm" "libclang-rt$llvm-dev" "llvm$llvm"
    CXX=clang++$llvm build_targets "$root/build-sanitized" "$1" -Dfuzz=true -Dbenchmarks=disabled -Doptimization=1 \
        -Db_sanitize=address,undefined -Db_lundef=false -Dcpp_link_args=-fprofile-instr-generate \
        "-Dcpp_args=$(printf '%q ' "${flags[@]}")"
}
