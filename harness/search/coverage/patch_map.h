#pragma once

#include <string>
#include <vector>

#include "harness/search/coverage/line_map.h"

// Maps the lines and functions that the patches change to blocks of the image.
namespace pmusim::coverage {

struct ChangedLine {
  std::string file;
  int line = 0;
  bool is_deletion = false;  // lines were taken out next to this one, which stands for them
  std::string function;      // empty outside any that has code
  std::string text;
  // It has run if any of these has. A part of a statement stands for the whole, and a macro for
  // its uses. Ascending; empty if there is no code, as for a comment or a disabled #if.
  std::vector<Block> blocks;
};

// A function that holds a changed line, or the use of a changed macro.
struct ChangedFunction {
  std::string name;
  std::vector<Block> blocks;  // of all its lines, in every inlined copy; ascending
};

struct PatchMap {
  bool is_patched = false;
  std::vector<ChangedLine> lines;  // by file and line, without blank ones
  std::vector<ChangedFunction> functions;
  std::vector<std::string> files_left_out;  // patched, but no part of the driver's code
};

// What all the patches of an image have changed in the kernel's tree, whatever their format.
PatchMap map_patches(const DriverFiles& files, const LineMap& lines);

}  // namespace pmusim::coverage
