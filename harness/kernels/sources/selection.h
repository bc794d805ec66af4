#pragma once

#include <array>
#include <string>
#include <string_view>

// Which files of a kernel tree a build needs. Paths are relative to the tree.
namespace pmusim::kernels {

// Part of the name of every unpacked tree. Raise it when the selection grows.
inline constexpr std::string_view kSelectionVersion = "3";

// Beside these, the top Makefile and Kbuild and every Kconfig are needed.
inline constexpr std::array<std::string_view, 11> kMirroredFolders = {
    "arch/x86", "fs/resctrl", "include",        "kernel",        "lib",     "mm",
    "scripts",  "usr",        "tools/arch/x86", "tools/include", "virt/kvm"};

inline constexpr std::string_view kEventListsFolder = "tools/perf/pmu-events/arch/x86";
// Its kunit.py is the reference reader of KTAP.
inline constexpr std::string_view kKunitFolder = "tools/testing/kunit";

// False for what a build in place leaves behind, as far as a name can tell.
bool is_mirrored(std::string_view path);

// False if nothing in the folder can be mirrored.
bool is_worth_entering(std::string_view folder);

// A source file, Makefile or Kconfig that goes into a kernel, for any architecture.
bool is_kernel_code(std::string_view path);

// A source file or a manual, and by its name no build product, backup or stray file.
bool is_written_by_hand(std::string_view path);

bool is_in_perf_folder(std::string_view path);
bool is_perf_header(std::string_view path);
bool is_c_or_header(std::string_view path);

// A file that a build would run, or compile to run: all but the kernel's own C and assembly.
bool is_script(std::string_view path);

// A mirror lacks most of the kernel. For a file there that x86 can build, this is the folder, such
// as drivers/perf or fs, that is added to compile it. Empty for any other file.
std::string extra_folder_for(std::string_view path);

// Mirrored, or in an extra folder. Patches apply to these files alone.
bool is_built(std::string_view path);

// Whether a file comes with an extra folder. Those of the folder above it do, for their Makefile.
bool comes_with(std::string_view path, std::string_view extra_folder);

// What is kept of an archive or a revision.
bool is_unpacked(std::string_view path);

}  // namespace pmusim::kernels
