#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "harness/records/records.h"
#include "harness/support/hash.h"

namespace pmusim {

// Hashes every field of every record, which is all that the full trace is printed from.
class Digest : public record::Sink {
 public:
  void take(const record::Stamp& stamp, const record::Record& record) override;
  std::string hex() const;

 private:
  template <typename Value>
  void add(const Value& value);

  Hash hash_;
  std::array<std::uint64_t, 1024> batch_{};
  std::size_t batched_ = 0;
};

}  // namespace pmusim
