#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// Shows a register's value by the names of its fields.
namespace pmusim::model {

struct Field {
  std::string_view name;
  unsigned high = 0;
  unsigned low = high;
};

// Builds text such as "event=0xc4 USR EN". Fields that are zero are left out, and set bits that
// no field names come last, as "other=0x...".
class FieldText {
 public:
  explicit FieldText(std::uint64_t word) : rest_(word) {}

  FieldText& add(std::span<const Field> fields);
  // "PMC0-3 PMC6" for a row of `count` bits from `low`.
  FieldText& add_row(std::string_view name, unsigned low, unsigned count);
  FieldText& add_counters();  // as GLOBAL_CTRL lays them out
  std::string text() const;

 private:
  std::uint64_t take(unsigned high, unsigned low);

  std::uint64_t rest_;
  std::string text_;
};

void add_word(std::string& text, std::string_view word);
std::string hexadecimal(std::uint64_t value);
// "-100" for a counter that overflows after so many more; otherwise its value in decimal.
std::string counter_text(std::uint64_t value);

}  // namespace pmusim::model
