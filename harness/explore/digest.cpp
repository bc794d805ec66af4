#include "harness/explore/digest.h"

#include <boost/pfr/core.hpp>

namespace pmusim {
namespace {

// Field by field, so that padding and pointers stay out.
template <typename Value>
void flatten(const Value& value, std::vector<std::uint64_t>& words) {
  if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
    words.push_back(static_cast<std::uint64_t>(value));
  } else if constexpr (requires { value.has_value(); }) {
    words.push_back(value.has_value() ? 1 : 0);
    if (value) {
      flatten(*value, words);
    }
  } else if constexpr (requires { value.size(); }) {
    words.push_back(value.size());
    for (const auto& item : value) {
      flatten(item, words);
    }
  } else {
    boost::pfr::for_each_field(value, [&](const auto& field) { flatten(field, words); });
  }
}

}  // namespace

void Digest::take(const record::Stamp& stamp, const record::Record& record) {
  constexpr std::size_t kWordsPerBatch = 1024;
  flatten(stamp, pending_);
  pending_.push_back(record.index());
  std::visit([this](const auto& alternative) { flatten(alternative, pending_); }, record);
  if (pending_.size() >= kWordsPerBatch) {
    hash_.add(pending_.data(), pending_.size() * sizeof(std::uint64_t));
    pending_.clear();
  }
}

std::string Digest::hex() const {
  return Hash(hash_).add(pending_.data(), pending_.size() * sizeof(std::uint64_t)).hex();
}

}  // namespace pmusim
