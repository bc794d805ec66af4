# shellcheck shell=bash
# What pmusim needs from the system, and how to get it.

os_release() {
  sed -n "s/^$1=//p" /etc/os-release 2>/dev/null | tr -d '"'
}

# Prints a line for each need of the given purposes: its Debian package, then the program that
# shows its presence on any system. CMake looks for the libraries. The program builds driver images
# as it runs, so their needs are the Debian package's dependencies too.
needs_of() {
  local purposes=${1/program/program images} boost='' purpose need
  purposes=${purposes/tests/tests package}
  # Bookworm's default Boost is 1.74, which has no JSON library.
  if [[ $(os_release VERSION_CODENAME) == bookworm ]]; then
    boost=1.81
  fi
  while read -r purpose need; do
    if [[ " $purposes " == *" $purpose "* ]]; then
      echo "$need"
    fi
  done <<END
program g++ g++
program cmake cmake
program ninja-build ninja
program pkgconf pkg-config
program gzip gzip
program libsystemc-dev
program libboost$boost-dev
program libboost-context$boost-dev
program libboost-json$boost-dev
program libboost-program-options$boost-dev
program libfmt-dev
program libyaml-dev
program libunistring-dev
program libzydis-dev
program libdw-dev
program libelf-dev
program libxxhash-dev
program libgmime-3.0-dev
program zlib1g-dev
program libseccomp-dev
program libdtl-dev
program valgrind
images bubblewrap
images gcc gcc
images libc6-dev
images binutils objdump
images make make
images flex flex
images bison bison
images bc bc
images patch patch
images diffutils cmp
images coccinelle spatch
images tar tar
images xz-utils xz
images curl curl
images ca-certificates
package dpkg-dev dpkg-shlibdeps
package file file
tests libgtest-dev
tests libgmock-dev
tests librapidcheck-dev
tests git git
tests jq jq
tests perl perl
tests gdb gdb
tests man-db man
tests zstd zstd
tests chromium chromium
tests gtkwave vcd2fst
tests linux-perf perf
tests papi-tools papi_command_line
tests libxml2-utils xmllint
tests python3 python3
tests yq yq
tests python3-jsonschema jsonschema
hunt jq jq
slurm slurm-wlm sbatch
slurm munge munge
fuzz clang clang++
fuzz libclang-rt-dev
lint clang-format clang-format
lint clang-tidy clang-tidy
lint shellcheck shellcheck
lint eslint eslint
lint pyflakes3 pyflakes3
lint mypy mypy
END
}

list_needs() {
  echo "This command needs GCC 12, CMake 3.25 and Boost 1.81, or later ones, and what Debian"
  echo "packages under these names:"
  needs_of "$1" | cut -d ' ' -f 1 | paste -s -d ' ' | fold -s -w 76 | sed 's/^/  /; s/ $//'
}

install_packages() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet -o DPkg::Lock::Timeout=300)
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo; as root, run: apt-get install $*"
    apt=(sudo "${apt[@]}")
  fi
  heading "Installing $*"
  # One unreachable source of the user's fails the update, though Debian's own may have answered.
  "${apt[@]}" update || true
  # Boost's versions conflict, and it is for the user to give one up.
  "${apt[@]}" install --yes --no-install-recommends --no-remove "$@" ||
    die "cannot install the packages; as root, try: apt-get install $*"
}

provide_debian_packages() {
  local installed package missing=()
  installed=$(dpkg-query --show --showformat '${db:Status-Status}:${Package} ')
  while read -r package _; do
    [[ " $installed" == *" installed:$package "* ]] || missing+=("$package")
  done < <(needs_of "$1")
  if ((${#missing[@]} > 0)); then
    install_packages "${missing[@]}"
  fi
}

require_programs() {
  local program missing=()
  while read -r _ program; do
    [[ -z $program ]] || command -v "$program" >/dev/null || missing+=("$program")
  done < <(needs_of "$1")
  if ((${#missing[@]} > 0)); then
    list_needs "$1" >&2
    die "not found on PATH: ${missing[*]}"
  fi
}

# provide_packages "PURPOSE..."
provide_packages() {
  [[ $(uname -sm) == "Linux x86_64" ]] || die "pmusim runs on x86-64 Linux only"
  if [[ $(os_release ID) == debian ]]; then
    provide_debian_packages "$1"
  else
    require_programs "$1"
  fi
}
