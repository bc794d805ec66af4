#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/drivers/symbols/source_file.h"
#include "harness/search/coverage/blocks.h"

// Maps source lines to blocks of the image.
namespace pmusim::coverage {

// A source line that driver code was made from.
struct CodeLine {
  // Where the compiler says that a statement of the line starts, in every inlined copy; or, if none
  // does, where the line has instructions. Ascending.
  std::vector<Block> blocks;
  bool starts_statement = false;
  bool is_start_up = true;  // every copy is in a function that is marked __init or __exit
};

// A place in a source file that the compiler names at some point of the code.
struct CodeSpot {
  enum class Kind : std::uint8_t { statement, instruction, inlined_call };

  Kind kind;
  int line;
  int column;
  Block block;
  std::uint32_t order;  // it grows within a block
  bool is_start_up;
};

struct CodeFunction {
  std::string name;
  symbols::Lines lines;
};

struct CodeFile {
  const symbols::SourceFile* source = nullptr;  // null if the image's sources lack it
  bool is_drivers_own = false;  // compiled as driver code, or a header in the folder of such a file
  std::map<int, CodeLine> lines;
  std::map<int, CodeFunction> functions;  // by their first lines
  std::vector<CodeSpot> spots;

  const CodeFunction* function_at(int line) const;
  std::vector<Block> blocks_in(const symbols::Lines& range) const;  // ascending
};

// By path in the source tree. It points into the Driver.
using LineMap = std::map<std::string, CodeFile, std::less<>>;

// Reads all of the driver's line tables, which takes about a tenth of a second for Linux.
LineMap map_lines(Driver& driver);
LineMap map_lines(const Image& image, symbols::Program& program);

}  // namespace pmusim::coverage
