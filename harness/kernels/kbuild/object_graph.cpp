#include "harness/kernels/kbuild/object_graph.h"

#include <gelf.h>

#include <memory>

#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::kernels {
namespace {

std::string string_at(Elf* elf, std::size_t table, std::size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text == nullptr ? "" : text;
}

void read_symbols(Elf* elf, Elf_Scn* table, const GElf_Shdr& header, ObjectGraph& graph) {
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(elf_getdata(table, nullptr), i, &symbol) != nullptr; ++i) {
    const std::string name = string_at(elf, header.sh_link, symbol.st_name);
    const auto section = graph.sections.find(symbol.st_shndx);
    if (name.empty() || section == graph.sections.end()) {
      continue;
    }
    section->second.symbols.push_back(name);
    if (GELF_ST_BIND(symbol.st_info) != STB_LOCAL) {
      graph.definitions[name] = {symbol.st_shndx, GELF_ST_BIND(symbol.st_info) == STB_WEAK};
    }
  }
}

void read_relocations(Elf* elf, Elf_Scn* table, const GElf_Shdr& header,
                      ObjectGraph::Section& user) {
  Elf_Scn* symbols = elf_getscn(elf, header.sh_link);
  GElf_Shdr symbols_header{};
  gelf_getshdr(symbols, &symbols_header);
  GElf_Rela entry;
  GElf_Sym symbol;
  for (int i = 0; gelf_getrela(elf_getdata(table, nullptr), i, &entry) != nullptr &&
                  gelf_getsym(elf_getdata(symbols, nullptr),
                              static_cast<int>(GELF_R_SYM(entry.r_info)), &symbol) != nullptr;
       ++i) {
    if (GELF_ST_BIND(symbol.st_info) == STB_LOCAL) {
      user.used_sections.insert(symbol.st_shndx);
    } else {
      user.used_names.insert(string_at(elf, symbols_header.sh_link, symbol.st_name));
    }
  }
}

}  // namespace

ObjectGraph::ObjectGraph(const std::filesystem::path& object) {
  elf_version(EV_CURRENT);
  std::string bytes = read_file(object);
  const std::unique_ptr<Elf, int (*)(Elf*)> file(elf_memory(bytes.data(), bytes.size()), elf_end);
  Elf* elf = file.get();
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf, &names) != 0) {
    throw BuildError(object.string() + " is not an ELF file");
  }
  std::vector<std::pair<Elf_Scn*, GElf_Shdr>> tables;
  for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr;
       section = elf_nextscn(elf, section)) {
    GElf_Shdr header{};
    gelf_getshdr(section, &header);
    if ((header.sh_flags & SHF_ALLOC) != 0) {
      sections[elf_ndxscn(section)] = {string_at(elf, names, header.sh_name),
                                       (header.sh_flags & SHF_WRITE) != 0};
    } else {
      tables.emplace_back(section, header);
    }
  }
  for (const auto& [table, header] : tables) {
    if (header.sh_type == SHT_SYMTAB) {
      read_symbols(elf, table, header, *this);
    } else if (header.sh_type == SHT_RELA && sections.contains(header.sh_info)) {
      read_relocations(elf, table, header, sections[header.sh_info]);
    }
  }
}

}  // namespace pmusim::kernels
