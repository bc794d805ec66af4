#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace pmusim::kernels {

// How much of what the patches change is in an image. All is empty for a kernel without patches.
struct PatchReach {
  // A hash of the changed lines that are compiled into it, as part of the driver or its libraries.
  std::string inside;
  // For each file with other changes to kernel code, a hash of those. One to a Makefile or to a
  // header of the wider kernel can still alter the image's machine code.
  std::map<std::string, std::string> outside;
  // "FILE" or "FILE:LINE" of changed code that no x86 configuration could compile.
  std::vector<std::string> uncompiled;

  std::string text() const;
  static PatchReach from_text(std::string_view text);
};

// The files in which `patched` changes kernel code over `base`, if nothing shows any of the changes
// to be in the image. Otherwise none.
std::vector<std::string> files_changed_only_outside(const PatchReach& base,
                                                    const PatchReach& patched);

// Whether two images have the same code and data, but for the line numbers of their warnings.
bool have_same_code(const std::filesystem::path& image, const std::filesystem::path& other);

}  // namespace pmusim::kernels
