#include "harness/drivers/image/image.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

#include "harness/drivers/image/mapping.h"

namespace pmusim {
namespace {

using image_detail::pointer_to;

std::span<const Address> sorted_table(const image_detail::Extent& table,
                                      std::vector<Address>& cache) {
  if (cache.empty()) {
    cache.assign(pointer_to<std::uint32_t>(table.start), pointer_to<std::uint32_t>(table.end));
    std::stable_sort(cache.begin(), cache.end());
  }
  return cache;
}

}  // namespace

Image::Image(const std::filesystem::path& elf) : mapping_(std::make_unique<Mapping>(elf)) {}

Image::~Image() = default;

std::optional<Address> Image::symbol(std::string_view name) const {
  auto& symbols = mapping_->symbols;
  if (symbols.empty()) {
    // Local symbols come first in the table, so a global one of the same name wins.
    for (const ElfFile::Symbol& entry : mapping_->file.symbols()) {
      if (entry.is_defined && entry.address - PMUSIM_UNDEFINED_BASE >= PMUSIM_UNDEFINED_SIZE) {
        symbols[entry.name] = entry.address;
      }
    }
  }
  const auto found = symbols.find(name);
  return found == symbols.end() ? std::nullopt : std::optional(found->second);
}

bool Image::read(Address address, void* data, std::size_t size) const {
  if (mapping_->memory.first_without(PMUSIM_SHADOW_LOAD, address, size)) {
    return false;
  }
  std::copy_n(pointer_to<const char>(address), size, static_cast<char*>(data));
  return true;
}

bool Image::write(Address address, const void* data, std::size_t size) {
  if (mapping_->memory.first_unwritable(address, size)) {
    return false;
  }
  mapping_->memory.prepare_store(address, size);
  std::copy_n(static_cast<const char*>(data), size, pointer_to<char>(address));
  return true;
}

void Image::watch(Address word) {
  if (mapping_->memory.shadow_at(word) == PMUSIM_SHADOW_USABLE) {
    mapping_->memory.set_shadow(word, 1, PMUSIM_SHADOW_WATCHED);
  }
}

void Image::unwatch(Address word) {
  if (mapping_->memory.shadow_at(word) == PMUSIM_SHADOW_WATCHED) {
    mapping_->memory.set_shadow(word, 1, PMUSIM_SHADOW_USABLE);
  }
}

void Image::push_checkpoint() {
  mapping_->memory.journal().push_checkpoint();
}

void Image::roll_back() {
  mapping_->memory.journal().roll_back();
}

void Image::pop_checkpoint() {
  mapping_->memory.journal().pop_checkpoint();
}

std::span<const Address> Image::marks() const {
  return sorted_table(mapping_->layout.marks, mapping_->marks);
}

std::span<const Address> Image::points() const {
  return sorted_table(mapping_->layout.points, mapping_->points);
}

void Image::arm_mark(Address mark, bool armed) {
  const std::span<const Address> all = marks();
  if (!std::binary_search(all.begin(), all.end(), mark)) {
    throw std::invalid_argument(fmt::format("there is no mark at {:#x}", mark));
  }
  std::array<std::uint8_t, image_detail::kCallSize> code = {0x0f, 0x1f, 0x44, 0x00, 0x01};  // nopl
  if (armed) {
    const auto distance =
        static_cast<std::uint32_t>(mapping_->layout.mark_thunk - (mark + code.size()));
    code[0] = 0xe8;  // call
    std::memcpy(&code[1], &distance, sizeof distance);
  }
  std::memcpy(pointer_to<void>(mark), code.data(), code.size());
}

}  // namespace pmusim
