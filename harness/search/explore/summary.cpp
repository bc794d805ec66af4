#include "harness/search/explore/summary.h"

#include <fmt/format.h>

#include <cmath>

#include "harness/report/prose.h"
#include "harness/search/coverage/coverage.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

std::string summary_line(std::string_view title, std::string_view text) {
  constexpr std::size_t kIndent = 10;
  return wrapped(fmt::format("{:{}}", title, kIndent), text, kIndent);
}

std::uint64_t count_in(const boost::json::value& object, std::string_view key) {
  return object.at(key).to_number<std::uint64_t>();
}

std::string schedules_text(const boost::json::value& object) {
  const std::uint64_t schedules = count_in(object, "schedules");
  std::string text = grouped(schedules) + (schedules == 1 ? " schedule" : " schedules");
  if (object.as_object().contains("failing_schedules")) {
    text += fmt::format(", {} failing", grouped(count_in(object, "failing_schedules")));
  }
  return text;
}

std::string extent_text(const boost::json::object& result) {
  std::string text = fmt::format("{}, in {:.2f} s", schedules_text(result),
                                 result.at("seconds").to_number<double>());
  if (const boost::json::value* shard = result.if_contains("shard");
      shard != nullptr && count_in(*shard, "count") > 1) {
    text += fmt::format("; this is only shard {} of {}", count_in(*shard, "index"),
                        count_in(*shard, "count"));
  }
  if (!result.contains("estimate")) {
    return text;
  }
  return result.at("complete").as_bool()
             ? "exhausted: " + text
             : fmt::format("NOT exhausted ({}): {}; the whole has {}",
                           result.at("ending").as_string().c_str(), text,
                           roughly(result.at("estimate").to_number<double>()));
}

std::string bounds_text(const boost::json::value& bounds) {
  std::vector<std::string> parts;
  if (count_in(bounds, "anywheres") > 0) {
    parts.push_back(fmt::format(
        "{} at {}", counted(count_in(bounds, "anywheres"), "injection"),
        bounds.at("hits") == "all" ? "every point" : "each instruction's first two hits and last"));
  }
  if (!bounds.at("preemptions").is_null()) {
    parts.push_back(fmt::format(
        "lanes in any order, with at most {} at {}",
        counted(count_in(bounds, "preemptions"), "preemption"),
        bounds.at("switches") == "all" ? "any point" : "locks, IPIs and conflicting accesses"));
  }
  if (count_in(bounds, "variants") > 1) {
    parts.push_back(fmt::format("{} combinations of values", count_in(bounds, "variants")));
  }
  return parts.empty() ? "the scenario has no `anywhere`, `parallel` or list under `explore`"
                       : fmt::format("{}", fmt::join(parts, "; "));
}

std::string variants_text(const boost::json::array& variants) {
  constexpr std::size_t kMostShown = 16;
  std::string text;
  std::size_t shown = 0;
  for (const boost::json::value& variant : variants) {
    const bool is_telling =
        variants.size() <= kMostShown || count_in(variant, "failing_schedules") > 0;
    if (is_telling && shown++ < kMostShown) {
      text += wrapped("  ",
                      fmt::format("{}: {}", printable(variant.at("values").as_string()),
                                  schedules_text(variant)),
                      4);
    }
  }
  return shown > kMostShown
             ? text + fmt::format("  and {} more that fail; --json has all\n", shown - kMostShown)
             : text;
}

}  // namespace

std::string grouped(std::uint64_t number) {
  return fmt::format("{}", fmt::group_digits(number));
}

std::string roughly(double number) {
  if (number >= 1e12) {
    return fmt::format("about {:.0e}", number);
  }
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(number + 1)) - 1));
  return "about " + grouped(std::llround(std::round(number / unit) * unit));
}

std::vector<std::string> bound_caveats(const boost::json::value& bounds) {
  std::vector<std::string> caveats;
  if (count_in(bounds, "anywheres") > 0 && bounds.at("hits") != "all") {
    caveats.emplace_back("bounded by `hits: ends`: the middle hits of a loop were not tried");
  }
  if (!bounds.at("preemptions").is_null()) {
    caveats.push_back(fmt::format("bounded by `preemptions: {}`: no schedule with more was tried",
                                  count_in(bounds, "preemptions")));
  }
  return caveats;
}

std::string search_summary(const boost::json::object& result) {
  std::string text = summary_line("search:", extent_text(result));
  if (result.contains("idle_schedules") && count_in(result, "idle_schedules") > 0) {
    text += summary_line(
        "", fmt::format("{} of them needed no run, as their last injection is left out",
                        grouped(count_in(result, "idle_schedules"))));
  }
  if (const boost::json::value* bounds = result.if_contains("bounds")) {
    text += summary_line("bounds:", bounds_text(*bounds));
  }
  if (const boost::json::value* variants = result.if_contains("variants")) {
    text += variants_text(variants->as_array());
  }
  const boost::json::object& covered = result.at("coverage").as_object();
  return covered.empty() ? text : text + coverage::coverage_text(covered);
}

}  // namespace pmusim
