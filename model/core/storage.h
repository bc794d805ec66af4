#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "model/core/profile.h"

namespace pmusim::model {

// The values of a profile's storage-only registers.
class Storage {
 public:
  Storage() = default;
  explicit Storage(const Profile& profile);

  std::optional<std::uint64_t> read(std::uint32_t address) const;
  bool write(std::uint32_t address, std::uint64_t value);

 private:
  std::optional<unsigned> position(std::uint32_t address) const;

  const Profile* profile_ = nullptr;
  std::array<std::uint64_t, kMaxStorageRegisters> values_{};
};

}  // namespace pmusim::model
