#include "harness/support/number.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <utility>

#include "harness/support/strings.h"

namespace pmusim {
namespace {

using WideInteger = __int128;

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

struct Rational {
  WideInteger top = 0;
  WideInteger bottom = 1;
};

// Reads a sum of terms exactly, so that 1.5e3 is whole and 2^64-1 fits.
class NumberReader {
 public:
  NumberReader(std::string_view text, const Place& place)
      : text_(text), rest_(text), place_(place) {}

  Rational sum() {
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
      const Rational next = term();
      total = reduced({plus(times(total.top, next.bottom), sign * times(next.top, total.bottom)),
                       times(total.bottom, next.bottom)});
    }
    if (has_time_ && has_plain_) {
      fail("mixes a time with a plain number");
    }
    return total;
  }

  Rational timeless_sum() {
    const Rational value = sum();
    if (has_time_) {
      fail("is a time, but a plain number goes here");
    }
    return value;
  }

  std::uint64_t whole(const Rational& value) const {
    if (value.top < 0) {
      fail("is negative");
    }
    if (value.bottom != 1) {
      fail(has_time_ ? "is not a whole number of nanoseconds" : "is not a whole number");
    }
    if (value.top > kLargestNumber) {
      fail_size();
    }
    return static_cast<std::uint64_t>(value.top);
  }

  bool has_time() const { return has_time_; }

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(place_, fmt::format("{} {}", in_quotes(text_), problem));
  }

 private:
  Rational term() {
    rest_ = trimmed(rest_);
    Rational value = literal();
    if (take("^")) {
      const WideInteger exponent = digits(10).top;
      value = {power(value.top, exponent), power(value.bottom, exponent)};
    }
    if (take("/")) {
      const Rational divisor = literal();
      const WideInteger exponent = take("^") ? digits(10).top : 1;
      value = {times(value.top, power(divisor.bottom, exponent)),
               times(value.bottom, power(divisor.top, exponent))};
      if (value.bottom == 0) {
        fail("divides by zero");
      }
    }
    rest_ = trimmed(rest_);
    const bool is_time = take_unit(kTimeUnits, value);
    if (!is_time) {
      take_unit(kPlainUnits, value);
    }
    (is_time ? has_time_ : has_plain_) = true;
    rest_ = trimmed(rest_);
    return reduced(value);
  }

  Rational literal() {
    if (take("0x") || take("0X")) {
      return {digits(16).top};
    }
    if (take("0b")) {
      return {digits(2).top};
    }
    Rational value{rest_.starts_with('.') ? 0 : digits(10).top};
    if (take(".")) {
      const Rational part = digits(10);
      value = {plus(times(value.top, part.bottom), part.top), part.bottom};
    }
    if (take("e-") || take("E-")) {
      value.bottom = times(value.bottom, power(10, digits(10).top));
    } else if (take("e+") || take("E+") || take("e") || take("E")) {
      value.top = times(value.top, power(10, digits(10).top));
    }
    return value;
  }

  // The digits' value, over the base raised to how many they are.
  Rational digits(std::size_t base) {
    const std::string_view valid = std::string_view("0123456789abcdef").substr(0, base);
    Rational value;
    for (; !rest_.empty(); rest_.remove_prefix(1)) {
      const std::size_t digit = valid.find(lower_case(rest_.substr(0, 1)));
      if (digit != std::string_view::npos) {
        value = {plus(times(value.top, base), digit), times(value.bottom, base)};
      } else if (rest_[0] != '_' || value.bottom == 1) {
        break;
      }
    }
    if (value.bottom == 1) {
      fail_form();
    }
    return value;
  }

  bool take(std::string_view prefix) {
    const bool found = rest_.starts_with(prefix);
    rest_.remove_prefix(found ? prefix.size() : 0);
    return found;
  }

  bool take_unit(std::span<const NumberUnit> units, Rational& value) {
    for (const NumberUnit& unit : units) {
      if (take(unit.name)) {
        value.top = times(value.top, unit.factor);
        return true;
      }
    }
    return false;
  }

  WideInteger plus(WideInteger a, WideInteger b) const {
    if (__builtin_add_overflow(a, b, &a)) {
      fail_size();
    }
    return a;
  }

  WideInteger times(WideInteger a, WideInteger b) const {
    if (__builtin_mul_overflow(a, b, &a)) {
      fail_size();
    }
    return a;
  }

  WideInteger power(WideInteger base, WideInteger exponent) const {
    WideInteger result = 1;
    for (; exponent > 0; exponent >>= 1) {
      result = (exponent & 1) != 0 ? times(result, base) : result;
      base = exponent > 1 ? times(base, base) : base;
    }
    return result;
  }

  static Rational reduced(const Rational& value) {
    WideInteger a = value.bottom;
    WideInteger b = value.top;
    while (b != 0) {
      a = std::exchange(b, a % b);
    }
    const WideInteger divisor = a < 0 ? -a : a;
    return {value.top / divisor, value.bottom / divisor};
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
  constexpr WideInteger kBound = WideInteger{1} << 63;
  NumberReader reader(text, place);
  const Rational value = reader.timeless_sum();
  if (value.bottom != 1) {
    reader.fail("is not a whole number");
  }
  if (value.top < -kBound || value.top >= kBound) {
    reader.fail("does not fit in 64 signed bits");
  }
  return static_cast<std::int64_t>(value.top);
}

Fraction parse_fraction(std::string_view text, const Place& place) {
  NumberReader reader(text, place);
  const Rational value = reader.timeless_sum();
  if (value.bottom > (1LL << 32)) {
    reader.fail("is too fine: the limit on a denominator is 2^32");
  }
  return {reader.whole({value.top}), reader.whole({value.bottom})};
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
