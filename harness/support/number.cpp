#include "harness/support/number.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <boost/rational.hpp>
#include <limits>
#include <span>
#include <stdexcept>

#include "harness/support/strings.h"

namespace pmusim {
namespace {

// It throws std::overflow_error, so no spelling of a number can cost much time or memory.
using WideInteger = boost::multiprecision::checked_int256_t;
using Rational = boost::rational<WideInteger>;

constexpr std::uint64_t kLargestNumber = std::numeric_limits<std::uint64_t>::max();
constexpr unsigned kMostTermsInASum = 16;
constexpr std::uint64_t kNanosecondsPerSecond = 1'000'000'000;

struct NumberUnit {
  std::string_view name;
  std::uint64_t factor;
};

constexpr auto kPlainUnits = std::to_array<NumberUnit>({{"B", 1},
                                                        {"KiB", 1ULL << 10},
                                                        {"MiB", 1ULL << 20},
                                                        {"GiB", 1ULL << 30},
                                                        {"TiB", 1ULL << 40},
                                                        {"kB", 1'000},
                                                        {"MB", 1'000'000},
                                                        {"GB", 1'000'000'000},
                                                        {"Hz", 1},
                                                        {"kHz", 1'000},
                                                        {"MHz", 1'000'000},
                                                        {"GHz", 1'000'000'000}});
constexpr auto kTimeUnits = std::to_array<NumberUnit>({{"ns", 1},
                                                       {"us", 1'000},
                                                       {"µs", 1'000},
                                                       {"μs", 1'000},
                                                       {"ms", 1'000'000},
                                                       {"s", kNanosecondsPerSecond}});

// Reads a sum of terms exactly, so that 1.5e3 is whole and 2^64-1 fits.
class NumberReader {
 public:
  NumberReader(std::string_view text, const Place& place)
      : text_(text), rest_(text), place_(place) {}

  Rational sum() try {
    rest_ = trimmed(rest_);
    Rational total = rest_.starts_with('-') ? Rational{} : term();
    for (unsigned terms = 1; !rest_.empty(); ++terms) {
      const int sign = take("+") ? 1 : take("-") ? -1 : 0;
      if (sign == 0) {
        fail_form();
      }
      if (terms == kMostTermsInASum) {
        fail(fmt::format("is past the limit of {} terms in a sum", kMostTermsInASum));
      }
      total += sign > 0 ? term() : -term();
    }
    if (has_time_ && has_plain_) {
      fail("mixes a time with a plain number");
    }
    return total;
  } catch (const std::overflow_error&) {
    fail_size();
  }

  Rational timeless_sum() {
    Rational value = sum();
    if (has_time_) {
      fail("is a time, but a plain number goes here");
    }
    return value;
  }

  std::uint64_t whole(const Rational& value) const {
    if (value.numerator() < 0) {
      fail("is negative");
    }
    if (value.denominator() != 1) {
      fail(has_time_ ? "is not a whole number of nanoseconds" : "is not a whole number");
    }
    if (value.numerator() > kLargestNumber) {
      fail_size();
    }
    return static_cast<std::uint64_t>(value.numerator());
  }

  bool has_time() const { return has_time_; }

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(place_, fmt::format("{} {}", in_quotes(text_), problem));
  }

 private:
  Rational term() {
    rest_ = trimmed(rest_);
    Rational value = power();
    if (take("/")) {
      const Rational divisor = power();
      if (!divisor) {
        fail("divides by zero");
      }
      value /= divisor;
    }
    rest_ = trimmed(rest_);
    const bool is_time = take_unit(kTimeUnits, value);
    if (!is_time) {
      take_unit(kPlainUnits, value);
    }
    (is_time ? has_time_ : has_plain_) = true;
    rest_ = trimmed(rest_);
    return value;
  }

  Rational power() {
    const Rational base = literal();
    return take("^") ? raised_to_exponent(base) : base;
  }

  Rational literal() {
    if (take("0x") || take("0X")) {
      return digits(16).value;
    }
    if (take("0b")) {
      return digits(2).value;
    }
    Rational value = rest_.starts_with('.') ? WideInteger(0) : digits(10).value;
    if (take(".")) {
      const Digits decimals = digits(10);
      value += Rational(decimals.value, decimals.scale);
    }
    if (take("e-") || take("E-")) {
      value /= raised_to_exponent(10);
    } else if (take("e+") || take("E+") || take("e") || take("E")) {
      value *= raised_to_exponent(10);
    }
    return value;
  }

  // Reads the exponent. With one of 256, every base but 0 and 1 overflows already.
  Rational raised_to_exponent(const Rational& base) {
    const auto exponent = static_cast<unsigned>(std::min<WideInteger>(digits(10).value, 256));
    return {pow(base.numerator(), exponent), pow(base.denominator(), exponent)};
  }

  struct Digits {
    WideInteger value = 0;
    WideInteger scale = 1;  // the base, raised to the number of digits
  };

  Digits digits(std::size_t base) {
    const std::string_view valid = std::string_view("0123456789abcdef").substr(0, base);
    Digits read;
    for (; !rest_.empty(); rest_.remove_prefix(1)) {
      const std::size_t digit = valid.find(lower_case(rest_.substr(0, 1)));
      if (digit != std::string_view::npos) {
        read = {read.value * base + digit, read.scale * base};
      } else if (rest_[0] != '_' || read.scale == 1) {
        break;
      }
    }
    if (read.scale == 1) {
      fail_form();
    }
    return read;
  }

  bool take(std::string_view prefix) {
    const bool found = rest_.starts_with(prefix);
    rest_.remove_prefix(found ? prefix.size() : 0);
    return found;
  }

  bool take_unit(std::span<const NumberUnit> units, Rational& value) {
    for (const NumberUnit& unit : units) {
      if (take(unit.name)) {
        value *= WideInteger(unit.factor);
        return true;
      }
    }
    return false;
  }

  [[noreturn]] void fail_form() const {
    fail("is not a number; write it like 12, 0x1f, 0b11, 1_000, 1e6, 2^48 or 100MiB");
  }
  [[noreturn]] void fail_size() const { fail("does not fit in 64 bits"); }

  std::string_view text_;
  std::string_view rest_;
  const Place& place_;
  bool has_time_ = false;
  bool has_plain_ = false;
};

}  // namespace

std::uint64_t Duration::cycles(std::uint64_t frequency_hz) const {
  if (!in_nanoseconds) {
    return amount;
  }
  const auto scaled = static_cast<unsigned __int128>(amount) * frequency_hz;
  const auto rounded = (scaled + kNanosecondsPerSecond / 2) / kNanosecondsPerSecond;
  return rounded > kLargestNumber ? kLargestNumber : static_cast<std::uint64_t>(rounded);
}

std::uint64_t parse_number(std::string_view text, const Place& place) {
  NumberReader reader(text, place);
  return reader.whole(reader.timeless_sum());
}

std::int64_t parse_signed_number(std::string_view text, const Place& place) {
  NumberReader reader(text, place);
  const Rational value = reader.timeless_sum();
  if (value.denominator() != 1) {
    reader.fail("is not a whole number");
  }
  if (value.numerator() < INT64_MIN || value.numerator() > INT64_MAX) {
    reader.fail("does not fit in 64 signed bits");
  }
  return static_cast<std::int64_t>(value.numerator());
}

Fraction parse_fraction(std::string_view text, const Place& place) {
  NumberReader reader(text, place);
  const Rational value = reader.timeless_sum();
  if (value.denominator() > (1LL << 32)) {
    reader.fail("is too fine: the limit on a denominator is 2^32");
  }
  return {reader.whole(value.numerator()), reader.whole(value.denominator())};
}

Duration parse_duration(std::string_view text, const Place& place) {
  NumberReader reader(text, place);
  const std::uint64_t amount = reader.whole(reader.sum());
  return {amount, reader.has_time()};
}

std::uint64_t number_of(const Node& node) {
  return parse_number(node.scalar("a number"), node.place);
}

bool boolean_of(const Node& node) {
  const std::string word = lower_case(node.scalar("true or false"));
  if (word == "true" || word == "yes" || word == "on" || word == "1") {
    return true;
  }
  if (word == "false" || word == "no" || word == "off" || word == "0") {
    return false;
  }
  throw InputError(node.place, unknown_word("truth value", node.text, {"true", "false"}));
}

}  // namespace pmusim
