#include "model/core/fields.h"

#include <array>
#include <bit>
#include <charconv>

#include "model/core/bits.h"
#include "model/core/profile.h"

namespace pmusim::model {

void add_word(std::string& text, std::string_view word) {
  text.append(text.empty() || word.empty() ? "" : " ").append(word);
}

std::string hexadecimal(std::uint64_t value) {
  std::array<char, 16> digits{};
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr;
  return "0x" + std::string(digits.data(), end);
}

std::string counter_text(std::uint64_t value) {
  return has_bit(value, kCounterBits - 1) ? "-" + std::to_string(-value & kCounterMask)
                                          : std::to_string(value & kCounterMask);
}

std::uint64_t FieldText::take(unsigned high, unsigned low) {
  const std::uint64_t value = field(rest_, high, low);
  rest_ &= ~bits(high, low);
  return value;
}

FieldText& FieldText::add(std::span<const Field> fields) {
  for (const Field& each : fields) {
    if (const std::uint64_t value = take(each.high, each.low); value != 0) {
      add_word(text_, each.name);
      text_ += each.high == each.low ? "" : "=" + hexadecimal(value);
    }
  }
  return *this;
}

FieldText& FieldText::add_row(std::string_view name, unsigned low, unsigned count) {
  for (std::uint64_t row = take(low + count - 1, low); row != 0;) {
    const unsigned first = std::countr_zero(row);
    const unsigned last = first + std::countr_one(row >> first) - 1;
    add_word(text_, name);
    text_ += std::to_string(first) + (last == first ? "" : "-" + std::to_string(last));
    row &= ~bits(last, first);
  }
  return *this;
}

FieldText& FieldText::add_counters() {
  return add_row("PMC", 0, kFirstFixed).add_row("FIXED", kFirstFixed, 16);
}

std::string FieldText::text() const {
  std::string whole = text_;
  add_word(whole, rest_ == 0 ? "" : "other=" + hexadecimal(rest_));
  return whole;
}

}  // namespace pmusim::model
