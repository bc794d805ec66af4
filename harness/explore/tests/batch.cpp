#include "harness/explore/tests/batch.h"

#include <fmt/format.h>

#include <boost/json/parse.hpp>
#include <boost/json/value_to.hpp>
#include <stdexcept>

#include "harness/support/files.h"
#include "harness/support/process.h"
#include "harness/support/strings.h"

namespace pmusim::mixes {
namespace {

namespace json = boost::json;

std::string text_at(const json::value& object, std::string_view key) {
  const json::value* value = object.as_object().if_contains(key);
  return value != nullptr && value->is_string() ? json::value_to<std::string>(*value) : "";
}

Result result_of(const json::value& line) {
  Result result{text_at(line, "verdict"), text_at(line, "reason")};
  for (const json::value& violation : line.at("violations").as_array()) {
    const std::string event = text_at(violation, "event");
    result.failures.push_back(
        {text_at(violation, "check"), text_at(violation, "message"), text_at(violation, "where"),
         event.empty() ? std::nullopt : std::optional(std::stoul(event.substr(1))),
         violation.at("step").to_number<std::size_t>()});
  }
  for (const json::key_value_pair& event : line.at("events").as_object()) {
    result.events.push_back({event.value().at("truth").to_number<std::uint64_t>(),
                             event.value().at("samples").to_number<std::uint64_t>()});
  }
  return result;
}

}  // namespace

std::vector<Result> run_batch(const std::vector<Mix>& batch) {
  const TemporaryDirectory directory;
  Command command{.arguments = {PMUSIM_PROGRAM, "run", "--json"}, .directory = directory.path()};
  for (const Mix& mix : batch) {
    command.arguments.push_back(fmt::format("seed-{}.yaml", mix.seed));
    write_file(directory.path() / command.arguments.back(), scenario_text(mix));
  }
  const CommandResult run = run_command(command);
  std::vector<Result> results;
  for (const std::string_view line : split(run.output, '\n')) {
    if (!line.empty()) {
      results.push_back(result_of(json::parse(line)));
    }
  }
  if (results.size() != batch.size()) {
    throw std::runtime_error(fmt::format("pmusim ran {} of {} mixes and ended with {}:\n{}",
                                         results.size(), batch.size(), run.status, run.errors));
  }
  return results;
}

}  // namespace pmusim::mixes
