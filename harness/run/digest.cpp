#include "harness/run/digest.h"

#include <boost/pfr/core.hpp>

namespace pmusim {

// Field by field, so that padding and pointers stay out.
template <typename Value>
void Digest::add(const Value& value) {
  if constexpr (std::is_same_v<Value, char>) {
    add(static_cast<unsigned char>(value));
  } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
    batch_[batched_++] = static_cast<std::uint64_t>(value);
    if (batched_ == batch_.size()) {
      hash_.add(batch_.data(), sizeof(batch_));
      batched_ = 0;
    }
  } else if constexpr (requires { value.has_value(); }) {
    add(value.has_value());
    if (value) {
      add(*value);
    }
  } else if constexpr (requires { value.size(); }) {
    add(value.size());
    for (const auto& item : value) {
      add(item);
    }
  } else {
    boost::pfr::for_each_field(value, [this](const auto& field) { this->add(field); });
  }
}

void Digest::take(const record::Stamp& stamp, const record::Record& record) {
  add(stamp);
  add(record.index());
  std::visit([this](const auto& alternative) { this->add(alternative); }, record);
}

std::string Digest::hex() const {
  return Hash(hash_).add(batch_.data(), batched_ * sizeof(std::uint64_t)).hex();
}

}  // namespace pmusim
