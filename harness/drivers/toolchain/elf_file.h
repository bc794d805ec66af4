#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

struct Elf;

namespace pmusim {

// An x86-64 object or image, mapped for reading. What it returns lives as long as it does.
class ElfFile {
 public:
  struct Symbol {
    std::string_view name;
    std::uint64_t address;
    bool is_defined;
    bool is_local;
    bool is_weak;
    std::size_t section_index;
  };

  struct Segment {
    std::uint64_t address;
    std::string_view contents;  // zeros follow
  };

  struct Section {
    std::string_view name;
    std::uint64_t size;
    std::string_view contents;  // empty if it is all zeros
    std::size_t index;
    bool is_code;
  };

  explicit ElfFile(const std::filesystem::path& path);  // throws BuildError

  std::string_view bytes() const;
  std::uint64_t entry() const;
  std::vector<Symbol> symbols() const;    // those that name code or data
  std::vector<Segment> segments() const;  // those that are loaded
  std::vector<Section> sections() const;  // those that are loaded
  // The symbol that each relocation of a section names, by its offset in the section.
  std::map<std::uint64_t, std::string_view> relocations(const Section& section) const;

 private:
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
};

}  // namespace pmusim
