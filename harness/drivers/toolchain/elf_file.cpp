#include "harness/drivers/toolchain/elf_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "harness/support/error.h"

namespace pmusim {

ElfFile::ElfFile(const std::filesystem::path& path) : elf_(nullptr, elf_end) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    throw BuildError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  }
  elf_.reset(elf_begin(descriptor, ELF_C_READ_MMAP, nullptr));
  const bool is_in_memory = elf_ && elf_cntl(elf_.get(), ELF_C_FDREAD) == 0;
  close(descriptor);
  const Elf64_Ehdr* header = is_in_memory ? elf64_getehdr(elf_.get()) : nullptr;
  if (header == nullptr || header->e_machine != EM_X86_64) {
    throw BuildError(fmt::format("{} is not an x86-64 ELF file", path.string()));
  }
}

std::string_view ElfFile::bytes() const {
  std::size_t size = 0;
  const char* data = elf_rawfile(elf_.get(), &size);
  return {data, size};
}

std::uint64_t ElfFile::entry() const {
  return elf64_getehdr(elf_.get())->e_entry;
}

std::vector<ElfFile::Symbol> ElfFile::symbols() const {
  std::vector<Symbol> symbols;
  for (Elf_Scn* section = elf_nextscn(elf_.get(), nullptr); section != nullptr;
       section = elf_nextscn(elf_.get(), section)) {
    const Elf64_Shdr* header = elf64_getshdr(section);
    if (header == nullptr || header->sh_type != SHT_SYMTAB) {
      continue;
    }
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym entry;
    for (int index = 0; gelf_getsym(table, index, &entry) != nullptr; ++index) {
      const char* name = elf_strptr(elf_.get(), header->sh_link, entry.st_name);
      if (name != nullptr && *name != '\0' && GELF_ST_TYPE(entry.st_info) != STT_FILE) {
        symbols.push_back({.name = name,
                           .address = entry.st_value,
                           .is_defined = entry.st_shndx != SHN_UNDEF,
                           .is_local = GELF_ST_BIND(entry.st_info) == STB_LOCAL,
                           .is_weak = GELF_ST_BIND(entry.st_info) == STB_WEAK,
                           .section_index = entry.st_shndx});
      }
    }
  }
  return symbols;
}

std::vector<ElfFile::Segment> ElfFile::segments() const {
  std::vector<Segment> segments;
  const std::string_view file = bytes();
  GElf_Phdr header;
  for (int index = 0; gelf_getphdr(elf_.get(), index, &header) != nullptr; ++index) {
    if (header.p_type == PT_LOAD) {
      segments.push_back(
          {header.p_vaddr, file.substr(std::min(header.p_offset, file.size()), header.p_filesz)});
    }
  }
  return segments;
}

std::vector<ElfFile::Section> ElfFile::sections() const {
  std::vector<Section> sections;
  std::size_t names = 0;
  elf_getshdrstrndx(elf_.get(), &names);
  for (Elf_Scn* section = elf_nextscn(elf_.get(), nullptr); section != nullptr;
       section = elf_nextscn(elf_.get(), section)) {
    const Elf64_Shdr* header = elf64_getshdr(section);
    if (header != nullptr && (header->sh_flags & SHF_ALLOC) != 0) {
      sections.push_back({elf_strptr(elf_.get(), names, header->sh_name), header->sh_size,
                          header->sh_type == SHT_NOBITS
                              ? std::string_view()
                              : bytes().substr(header->sh_offset, header->sh_size),
                          elf_ndxscn(section), (header->sh_flags & SHF_EXECINSTR) != 0});
    }
  }
  return sections;
}

std::map<std::uint64_t, std::string_view> ElfFile::relocations(const Section& section) const {
  std::map<std::uint64_t, std::string_view> names;
  for (Elf_Scn* table = elf_nextscn(elf_.get(), nullptr); table != nullptr;
       table = elf_nextscn(elf_.get(), table)) {
    const Elf64_Shdr* header = elf64_getshdr(table);
    if (header == nullptr || header->sh_type != SHT_RELA || header->sh_info != section.index) {
      continue;
    }
    Elf_Scn* symbols = elf_getscn(elf_.get(), header->sh_link);
    GElf_Rela entry;
    GElf_Sym symbol;
    for (int index = 0;
         gelf_getrela(elf_getdata(table, nullptr), index, &entry) != nullptr &&
         gelf_getsym(elf_getdata(symbols, nullptr), GELF_R_SYM(entry.r_info), &symbol) != nullptr;
         ++index) {
      const char* name = elf_strptr(elf_.get(), elf64_getshdr(symbols)->sh_link, symbol.st_name);
      names[entry.r_offset] = name == nullptr ? "" : name;
    }
  }
  return names;
}

}  // namespace pmusim
