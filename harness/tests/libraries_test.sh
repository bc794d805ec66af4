#!/usr/bin/env bash
# usage: libraries_test.sh BUILD
# Installs pmusim, moves the tree, and builds the installed examples against it as an outsider would.
set -euo pipefail
readonly build=$1 tests=${BASH_SOURCE[0]%/*}
# shellcheck source=harness/tests/expect.sh
source "$tests/expect.sh"

readonly prefix=$scratch/moved
readonly examples=$prefix/share/pmusim/examples

configure() {
  cmake -G Ninja -S "$examples/$1" -B "$scratch/$2" -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_{C,CXX}_FLAGS="-Wall -Wextra -Werror" "${@:3}"
}

needed_by() {
  objdump -p "$1" | awk '$1 == "NEEDED" { sub("[-.].*", "", $2); print $2 }' |
    grep -v -x -e libc -e libm -e libgcc_s -e 'libstdc++' -e ld | xargs
}

check_model() {
  local program=$scratch/model/foreign_platform
  quietly configure model model
  quietly cmake --build "$scratch/model"
  # Loads start at 1 us, one each half nanosecond, and an NMI comes 20 cycles after its record.
  expect_equal "the foreign platform" "$(SC_COPYRIGHT_MESSAGE=DISABLE "$program")" \
    "2010 ns: NMI with 2 records
3010 ns: NMI with 2 records
3100200 ps: RDPMC shows 200 loads since the last record"
  expect_equal "what the model needs" "$(needed_by "$program")" libsystemc
  expect_run 1 "libsystemc-dev" configure model no-systemc -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
}

check_perf() {
  quietly configure perf perf -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
  quietly cmake --build "$scratch/perf"
  expect_run 0 "count 12345, truth 12345, 12 samples" "$scratch/perf/sample_branches" zen4
  expect_run 0 "rdpmc 1000000, read 1000000" "$scratch/perf/self_monitor"
  expect_run 2 "did you mean 'zen4'" env PMUSIM_MACHINE=zenn4 "$scratch/perf/self_monitor"
}

check_interface() {
  local library=$libraries/libpmusim-perf.so declared
  expect_run 0 "libpmusim-perf.so.1" objdump -p "$library"
  expect_equal "what the library needs" "$(needed_by "$library")" ""
  declared=$(sed -n 's/^[a-z].* \(pmusim_perf_[a-z_]*\)(.*/\1/p' "$prefix/include/pmusim/perf.h" | sort)
  expect_equal "the exported symbols" \
    "$(nm --dynamic --defined-only "$library" | awk '$2 != "A" { sub("@.*", "", $3); print $3 }' | sort)" \
    "$declared"
  expect_run 0 "" gcc -std=c89 -pedantic -Werror -fsyntax-only "$prefix/include/pmusim/perf.h"
}

check_redirection() {
  ulimit -c 0
  local program=$scratch/redirected flags
  read -r -a flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs pmusim-perf)
  gcc -O2 -D_FORTIFY_SOURCE=2 -Wall -Wextra -Werror -o "$program" "$tests/redirected.c" \
    "${flags[@]}" -Wl,-rpath,"$libraries"
  expect_run 0 "all is as expected" "$program"
  expect_run 0 "pmusim: not modelled: signals from an event" "$program"
  expect_run 1 "pmusim: no-stuck: " "$program" "wrmsr: {GLOBAL_CTRL: 0}"
  expect_run 139 "" "$program" "tick: 1" rdpmc
  rm "$libraries/pmusim/perf-server"
  expect_run 2 "cannot run $libraries/pmusim/perf-server" "$program"
}

# Naming the one component spares install_manifest.txt, which may be of a real installation.
quietly cmake --install "$build" --component Unspecified --prefix "$scratch/first"
mv "$scratch/first" "$prefix"
libraries=$(realpath "$(dirname "$(find "$prefix" -name libpmusim-perf.so)")")
expect_race "$prefix/share/pmusim" env --chdir / "$prefix/bin/pmusim"
check_model
check_perf
check_interface
check_redirection
((failures == 0))
