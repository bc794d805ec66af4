#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "harness/search/coverage/line_map.h"
#include "harness/search/coverage/proof.h"
#include "harness/search/coverage/source/source_diff.h"

// Maps the lines and functions that patches change to blocks of the image.
namespace pmusim::coverage {

struct ChangedLine {
  enum class Code : std::uint8_t {
    none,          // a comment, white space, or a declaration that nothing uses
    not_compiled,  // code that the image lacks
    not_modelled,  // code for hardware that is not simulated, or that is not watched
    compiled,
  };

  std::string file;
  int line = 0;  // before the patch if it is deleted, and else after it
  bool is_deletion = false;
  std::string function;  // empty outside any
  std::string text;
  Code code = Code::none;
  std::string why;  // a phrase, if it has code that is not `compiled`

  // Where to aim, ascending. A part of a statement stands for the whole, and a declaration for its
  // uses. For a deletion, `blocks` pass the place that it has left; there may be none.
  std::vector<Block> blocks;
  std::vector<Block> base_blocks;  // of a deletion, in the image before
  // If `compiled`. That of a deletion is in the image before, if the map was made from two.
  Proof proof;

  int place = 0;  // after the patch: the line itself, or the one that follows a deletion
  std::string text_at_place;
};

// A function that holds a changed line, or the use of a changed declaration.
struct ChangedFunction {
  std::string name;
  std::vector<Block> blocks;  // of all its lines, in every inlined copy; ascending
};

struct ChangedFile {
  std::string path;
  std::vector<Hunk> hunks;
};

struct PatchMap {
  using Line = std::pair<std::string, int>;

  bool is_patched = false;
  // By file and place, without blank lines and those in `successors`. A function whose machine code
  // differs by a change to the build has its first line here.
  std::vector<ChangedLine> lines;
  std::vector<ChangedFunction> functions;
  std::vector<std::string> files_left_out;  // patched, but no part of the driver's code
  std::vector<ChangedFile> files;
  std::map<Line, Line> successors;  // old lines that were reworded or moved, and the new ones
  std::vector<std::pair<std::string, std::string>> renamed_functions;  // old name and new
  // The blocks of start-up code, in each image that a proof is about.
  std::vector<Block> start_up;
  std::vector<Block> base_start_up;
};

// What all the patches of an image have changed in the kernel's tree, whatever their format.
PatchMap map_patches(const DriverFiles& files, const LineMap& lines);

// What differs between two images of one kernel tree. It loads each in turn, so no Driver may
// exist.
PatchMap map_patch(const DriverFiles& before, const DriverFiles& after);

}  // namespace pmusim::coverage
