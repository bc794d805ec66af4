#!/usr/bin/env bash
# usage: package_test.sh CHECKOUT BUILD
# Unpacks the Debian package in a scratch folder and uses it there. .ci/try-install goes all the way.
set -euo pipefail
readonly checkout=$1 build=$2
# shellcheck source=harness/tests/expect.sh
source "${BASH_SOURCE[0]%/*}/expect.sh"

readonly root="$scratch/a root" home=$scratch/home
readonly prefix=$root/usr
readonly share=$prefix/share/pmusim

image_field() {
  "$build/pmusim" driver build --json "${@:2}" | sed "s/.*\"$1\":\"\([^\"]*\)\".*/\1/"
}

# kernel_code_in FOLDER: names each driver image there, and each file with the driver's source. A
# rule has to name the statement that it changes, so a line or two alone does not count.
kernel_code_in() {
  local file
  while IFS= read -r -d '' file; do
    if [[ $(nm --defined-only "$file" 2>/dev/null) == *x86_pmu_enable* ]]; then
      echo "${file##*/}"
    fi
  done < <(grep --recursive --files-with-matches --null --fixed-strings $'\x7fELF' "$1")
  LC_ALL=C grep --recursive --text --count --fixed-strings --file "$scratch/kernel-lines" "$1" |
    awk -F : '$NF > 2 { sub(".*/", "", $1); print $1 }'
}

check_contents() {
  local file package depends
  depends=$(dpkg-deb --field "$deb" Depends | tr -d ' ' | tr ',' '\n')
  for package in 'libsystemc.*' 'libyaml-0.*' 'libdw1.*' gcc libc6-dev binutils make flex bison bc \
    patch coccinelle xz-utils curl; do
    grep --quiet --line-regexp "$package" <<<"$depends" || fail "it does not depend on $package"
  done
  for file in man/man1/pmusim.1.gz bash-completion/completions/pmusim.bash doc/pmusim/README.md \
    doc/pmusim/docs/install.md pmusim/profiles/zen4.yaml; do
    [[ -s $prefix/share/$file ]] || fail "the package lacks $file"
  done
  expect_run 0 "" diff --recursive "$checkout/scenarios" "$share/scenarios"
  expect_run 0 "" diff --recursive "$checkout/traces" "$share/traces"
  expect_run 0 "" cmp <("$build/pmusim" schema) "$share/scenario.schema.json"
  expect_run 0 "PMUSIM(1)" man --manpath "$prefix/share/man" pmusim
  expect_equal "what is not root's, or not for all to read" \
    "$(dpkg-deb --contents "$deb" | grep -v '^\(.rw.r-.r-.\|lrwxrwxrwx\) root/root')" ""
  expect_equal "files that name the checkout" \
    "$(grep --recursive --files-with-matches -F -e "$checkout/" -e "$build/" "$root")" ""
}

check_no_kernel_code() {
  local sources planted=$scratch/planted
  sources=$(image_field sources)
  find "$sources/arch/x86/events" "$sources/kernel/events" -type f -exec cat {} + |
    sed 's/^[[:space:]]*//' | grep -E '^.{48,}' | grep -E '[a-z].* .*[a-z]' >"$scratch/kernel-lines"
  expect_equal "kernel code in the package" "$(kernel_code_in "$root")" ""

  mkdir "$planted"
  cp "$(image_field image)" "$planted/image"
  sed -n '1000,1150s/^/+/p' "$sources/arch/x86/events/core.c" >"$planted/excerpt.diff"
  expect_equal "planted kernel code" "$(kernel_code_in "$planted" | sort -u | xargs)" \
    "excerpt.diff image"
}

# The user's cache starts with links to the kernel and the two images, so that nothing is fetched.
lend_cache() {
  local cache image
  cache=$(dirname "$(dirname "$(dirname "$(image_field image)")")")
  mkdir -p "$home/.cache/pmusim/images"
  cp --archive --link "$cache/series" "$home/.cache/pmusim" 2>/dev/null ||
    cp --archive "$cache/series" "$home/.cache/pmusim"
  for image in "$(image_field image)" \
    "$(image_field image --patch "$checkout/scenarios/undo/early-drain.cocci")"; do
    cp --archive "${image%/*}" "$home/.cache/pmusim/images"
  done
  if ((EUID == 0)); then
    chmod 755 "$scratch"
    find "$home" -type d -exec chown nobody {} +
  fi
}

as_user() {
  local drop=()
  ((EUID != 0)) || drop=(setpriv --reuid nobody --regid nogroup --clear-groups)
  "${drop[@]}" env -i --chdir / HOME="$home" PATH="$prefix/bin:/usr/bin:/bin" \
    PMUSIM_STRICT_SERVICES="${PMUSIM_STRICT_SERVICES-}" PMUSIM_KERNEL_MIRROR=file:///nonexistent "$@"
}

check_use() {
  lend_cache
  [[ $(as_user id -u) != 0 ]] || fail "the user is root"
  expect_race "$share" as_user pmusim
  expect_run 0 "instructions:u" as_user pmusim exec --cpu zen4 -- perf stat -e instructions:u true
  # This one compiles a driver, from nothing but what the program has inside.
  expect_run 0 "ok" as_user pmusim test "$share/scenarios/hwpmc/wrap.yaml"
}

quietly cpack --config "$build/CPackConfig.cmake" -B "$scratch/cpack"
deb=$(echo "$scratch"/cpack/pmusim_*.deb)
dpkg-deb --extract "$deb" "$root"
check_contents
check_no_kernel_code
check_use
((failures == 0))
