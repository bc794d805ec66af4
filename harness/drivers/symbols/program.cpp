#include "harness/drivers/symbols/program.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <gelf.h>

#include <set>

#include "harness/support/descriptor.h"
#include "harness/support/error.h"

namespace pmusim::symbols {
namespace {

bool is_code_section(Elf* elf, std::size_t index) {
  GElf_Shdr header;
  return gelf_getshdr(elf_getscn(elf, index), &header) != nullptr &&
         (header.sh_flags & SHF_EXECINSTR) != 0;
}

std::vector<Symbol> read_symbols(Elf* elf) {
  std::vector<Symbol> symbols;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) {
      continue;
    }
    Elf_Data* data = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
      const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
      if (name != nullptr && symbol.st_size > 0 &&
          (GELF_ST_TYPE(symbol.st_info) == STT_FUNC || is_code_section(elf, symbol.st_shndx))) {
        symbols.push_back({name, {symbol.st_value, symbol.st_value + symbol.st_size}});
      }
    }
  }
  std::stable_sort(symbols.begin(), symbols.end(),
                   [](const Symbol& a, const Symbol& b) { return a.range.begin < b.range.begin; });
  return symbols;
}

}  // namespace

Program::Program(const std::filesystem::path& elf, std::filesystem::path sources)
    : sources_(std::move(sources)) {
  const Descriptor file(::open(elf.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) {
    throw BuildError(fmt::format("cannot read {}: {}", elf.string(), last_system_error()));
  }
  elf_version(EV_CURRENT);
  elf_.reset(elf_begin(file.number(), ELF_C_READ_MMAP, nullptr));
  if (elf_kind(elf_.get()) != ELF_K_ELF || elf_cntl(elf_.get(), ELF_C_FDREAD) != 0) {
    throw BuildError(fmt::format("{} is not an ELF file", elf.string()));
  }
  dwarf_.reset(dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr));
  Dwarf_Die die;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr, &die, nullptr) == 0;) {
    units_.emplace_back(die, sources_);
  }
}

Unit* Program::unit_at(Address address) {
  for (Unit& unit : units_) {
    if (contains(unit.ranges(), address)) {
      return &unit;
    }
  }
  return nullptr;
}

const std::vector<Symbol>& Program::symbols() {
  if (symbols_.empty()) {
    symbols_ = read_symbols(elf_.get());
  }
  return symbols_;
}

const Symbol* Program::symbol_at(Address address) {
  const auto& all = symbols();
  const auto next = std::partition_point(
      all.begin(), all.end(), [&](const Symbol& symbol) { return symbol.range.begin <= address; });
  return next != all.begin() && next[-1].range.contains(address) ? &next[-1] : nullptr;
}

std::vector<std::string> Program::files_ending(std::string_view suffix) {
  std::set<std::string> paths;
  for (Unit& unit : units_) {
    if (has_path_suffix(unit.main_file(), suffix)) {
      paths.insert(unit.main_file());
    }
  }
  // Only the line tables name included files, and reading them all is slow.
  if (paths.empty()) {
    for (Unit& unit : units_) {
      for (const std::string& path : unit.files_named(suffix.substr(suffix.rfind('/') + 1))) {
        if (has_path_suffix(path, suffix)) {
          paths.insert(path);
        }
      }
    }
  }
  return {paths.begin(), paths.end()};
}

}  // namespace pmusim::symbols
