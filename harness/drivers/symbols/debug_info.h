#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "harness/drivers/image/image.h"

namespace pmusim {

struct SourceFrame {
  std::string function;
  std::string file;  // relative to the source tree, without "." or ".." parts
  int line = 0;
  bool inlined = false;  // into the next frame
};

// An image's DWARF. Reads nothing until it is first asked.
class DebugInfo {
 public:
  // `sources` holds the files that the image was built from, under their relative paths.
  DebugInfo(std::filesystem::path elf, std::filesystem::path sources);
  ~DebugInfo();

  // Innermost first, through inlined functions. Never empty: the symbol table, then "??", stand in.
  const std::vector<SourceFrame>& frames_at(Address ip) const;

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace pmusim
