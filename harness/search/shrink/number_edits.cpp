#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "harness/search/shrink/edits.h"
#include "harness/search/shrink/nodes.h"
#include "harness/support/number.h"

namespace pmusim::shrinking {
namespace {

// Shorter periods and lower rates bring in the hardware's floor and throttling.
constexpr std::uint64_t kLeastPeriod = 100;
constexpr std::uint64_t kLeastClockPeriod = 100'000;
constexpr std::uint64_t kLeastFrequency = 1000;

struct Amount {
  Path path;
  Duration value;
  std::uint64_t least = 1;
  bool scales = false;  // it is in occurrences, so it has to keep its ratio to the periods
};

class Amounts {
 public:
  explicit Amounts(const Node& document) : document_(document) {
    for (const Path& step : all_steps(document)) {
      add_step(step);
    }
    for (const Path& event : values_of({}, "events")) {
      const bool is_clock =
          node_at(document, event).require("event").text.find("-clock") != std::string::npos;
      add_key(event, "period", is_clock ? kLeastClockPeriod : kLeastPeriod, true);
      add_key(event, "freq", kLeastFrequency);
      add_key(event, "pages");
    }
    for (const char* delay : {"pmi-skid", "assist-delay"}) {
      if (document.find("hardware") != nullptr) {
        add_key(path_to(document, {}, "hardware"), delay, 1, true);
      }
    }
    for (const Path& setting : values_of({}, "sysctl")) {
      add(setting, kLeastFrequency);
    }
  }

  std::vector<Amount> all;
  std::vector<Path> rates;

 private:
  std::vector<Path> values_of(const Path& map, std::string_view key) const {
    std::vector<Path> paths;
    const Node* values = node_at(document_, map).find(key);
    for (std::size_t index = 0; values != nullptr && index < values->keys.size(); ++index) {
      paths.push_back(path_to(document_, map, key) / index);
    }
    return paths;
  }

  void add_step(const Path& step) {
    const Path action = step / action_index(node_at(document_, step));
    const std::string& name = action_of(node_at(document_, step));
    if (name == "count" || name == "period") {
      for (const Path& entry : values_of(step, name)) {
        add(entry, name == "count" ? 1 : kLeastPeriod, true);
      }
    } else if (name == "run") {
      add_key(action, "cycles", 1, true);
      std::ranges::copy(values_of(action, "rates"), std::back_inserter(rates));
    } else if (name == "tick") {
      add(action);
    } else if (name == "repeat" || name == "fill-pebs") {
      add_key(action, name == "repeat" ? "times" : "room");
    }
  }

  void add_key(const Path& map, std::string_view key, std::uint64_t least = 1,
               bool scales = false) {
    if (node_at(document_, map).find(key) != nullptr) {
      add(path_to(document_, map, key), least, scales);
    }
  }

  void add(const Path& path, std::uint64_t least = 1, bool scales = false) {
    try {
      all.push_back({path, parse_duration(node_at(document_, path).text, {}), least, scales});
    } catch (const InputError&) {
      // A setting may be a word.
    }
  }

  const Node& document_;
};

std::string amount_text(std::uint64_t amount, bool in_nanoseconds) {
  if (in_nanoseconds) {
    constexpr auto kUnits = std::to_array<std::string_view>({"ns", "us", "ms", "s"});
    std::size_t unit = 0;
    for (; unit + 1 < kUnits.size() && amount % 1000 == 0; ++unit) {
      amount /= 1000;
    }
    return fmt::format("{}{}", amount, kUnits[unit]);
  }
  const std::string digits = std::to_string(amount);
  const std::size_t zeros = digits.size() - 1 - digits.find_last_not_of('0');
  return zeros < 6 ? digits : fmt::format("{}e{}", digits.substr(0, digits.size() - zeros), zeros);
}

// Ascending. Only a number that is not round may grow, to one that is.
std::vector<std::uint64_t> rounder_than(std::uint64_t value, std::uint64_t least) {
  std::vector<std::uint64_t> values = {1, 2, 3};
  std::uint64_t decade = 1;
  while (decade <= value / 10) {
    values.push_back(decade *= 10);
  }
  values.insert(values.end(), {decade / 5, decade / 2, 2 * decade, value / decade * decade});
  if (value / decade >= 5) {
    values.push_back(5 * decade);
  }
  std::erase_if(values, [&](std::uint64_t each) { return each < least || each >= value; });
  if (value % decade != 0 && value < std::uint64_t{1} << 62) {
    values.push_back((value / decade + 1) * decade);
  }
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

Edit setting_text(const Path& path, const std::string& text) {
  return [=](Node& document) { node_at(document, path).text = text; };
}

}  // namespace

// Periods and counts that meet at an overflow can only shrink together.
Edits scale_numbers(const Node& document) {
  const std::vector<Amount> amounts = Amounts(document).all;
  Edits edits;
  for (const std::uint64_t divisor : {1000, 10}) {
    Edits parts;
    bool is_possible = true;
    for (const auto& [path, value, least, scales] : amounts) {
      if (scales && value.amount >= divisor) {
        is_possible = is_possible && value.amount / divisor >= least;
        parts.push_back(
            setting_text(path, amount_text(value.amount / divisor, value.in_nanoseconds)));
      }
    }
    if (is_possible && parts.size() > 1) {
      edits.emplace_back([=](Node& changed) {
        std::ranges::for_each(parts, [&](const Edit& part) { part(changed); });
      });
    }
  }
  return edits;
}

Edits round_numbers(const Node& document) {
  const Amounts amounts(document);
  Edits edits;
  for (const Path& rate : amounts.rates) {
    if (node_at(document, rate).text != "1") {
      edits.push_back(setting_text(rate, "1"));
    }
  }
  for (const Amount& amount : amounts.all) {
    for (const std::uint64_t value : rounder_than(amount.value.amount, amount.least)) {
      edits.push_back(setting_text(amount.path, amount_text(value, amount.value.in_nanoseconds)));
    }
  }
  return edits;
}

}  // namespace pmusim::shrinking
