#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "harness/drivers/symbols/unit.h"

namespace pmusim::symbols {

struct Symbol {
  std::string_view name;
  Range range;

  // "f" for GCC's f.isra.0, f.part.0 and f.cold.
  std::string_view function() const { return name.substr(0, name.find('.')); }
};

// An image's ELF file, opened for its symbols and DWARF.
class Program {
 public:
  Program(const std::filesystem::path& elf, std::filesystem::path sources);  // throws BuildError

  SourceTree& sources() { return sources_; }
  std::deque<Unit>& units() { return units_; }
  Unit* unit_at(Address address);

  const std::vector<Symbol>& symbols();  // of code, by address
  const Symbol* symbol_at(Address address);

  // The relative paths, sorted, of the source files whose path ends so.
  std::vector<std::string> files_ending(std::string_view suffix);

 private:
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf_{nullptr, dwarf_end};
  SourceTree sources_;
  std::deque<Unit> units_;
  std::vector<Symbol> symbols_;
};

}  // namespace pmusim::symbols
