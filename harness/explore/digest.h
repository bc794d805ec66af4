#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/records/records.h"
#include "harness/support/hash.h"

namespace pmusim {

// Hashes every field of every record, which is all that the full trace is printed from.
class Digest : public record::Sink {
 public:
  void take(const record::Stamp& stamp, const record::Record& record) override;
  std::string hex() const;

 private:
  Hash hash_;
  std::vector<std::uint64_t> pending_;
};

}  // namespace pmusim
