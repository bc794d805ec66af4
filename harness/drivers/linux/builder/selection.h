#pragma once

#include <array>
#include <string_view>

// Which files of a kernel tree a build needs. Paths are relative to the tree.
namespace pmusim::linux_builder {

// Part of the name of every unpacked tree. Raise it when the selection grows.
inline constexpr std::string_view kSelectionVersion = "2";

// Beside these, the top Makefile and Kbuild and every Kconfig are needed.
inline constexpr std::array<std::string_view, 10> kMirroredFolders = {
    "arch/x86", "fs/resctrl", "include", "kernel",         "lib",
    "mm",       "scripts",    "usr",     "tools/arch/x86", "tools/include"};

inline constexpr std::string_view kEventListsFolder = "tools/perf/pmu-events/arch/x86";
// Its kunit.py is the reference reader of KTAP.
inline constexpr std::string_view kKunitFolder = "tools/testing/kunit";

// False for what a build in place leaves behind, as far as a name can tell.
bool is_mirrored(std::string_view path);

// False if nothing in the folder can be mirrored.
bool is_worth_entering(std::string_view folder);

// What is kept of an archive or a revision.
bool is_unpacked(std::string_view path);

}  // namespace pmusim::linux_builder
