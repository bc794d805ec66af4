#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/support/files.h"
#include "harness/support/process.h"
#include "harness/support/strings.h"

namespace pmusim {

namespace fs = std::filesystem;
namespace json = boost::json;
using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::StartsWith;
using Words = std::vector<std::string>;

inline constexpr std::int64_t kCounterRange = std::int64_t{1} << 48;

inline const std::string kAbcRace = PMUSIM_SOURCE_DIR "/scenarios/abc-assist-race.yaml";
inline const std::string kNmiInsideRead = PMUSIM_SOURCE_DIR "/scenarios/nmi-inside-read.yaml";
inline const std::string kUpdateAba = PMUSIM_SOURCE_DIR "/scenarios/findings/update-aba.yaml";
inline const std::string kNoEarlyDrain = PMUSIM_SOURCE_DIR "/scenarios/undo/early-drain.cocci";
inline const std::string kNoCompareAndSwap =
    PMUSIM_SOURCE_DIR "/scenarios/undo/update-compare-and-swap.cocci";

MATCHER_P(ExitsWith, status, "") {
  return arg.status == status;
}

inline void PrintTo(const CommandResult& result, std::ostream* stream) {
  *stream << "status " << result.status << '\n' << result.output << result.errors;
}

inline Words lines_in(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  return {lines.begin(), lines.end() - (lines.back().empty() ? 1 : 0)};
}

// A file name is never broken, so a line may be too long if it ends in one.
MATCHER(FitsInAMail, "has at most 72 characters in each line but those of a long path") {
  const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
  const testing::Matcher<std::string> long_path =
      testing::MatchesRegex(R"(.*/.*\.(yaml|cocci|diff)[^ ]*)");
  return std::ranges::all_of(lines_in(arg), [&](const std::string& line) {
    return std::ranges::count_if(line, starts_character) <= 72 || long_path.Matches(line);
  });
}

// Undoes a report's wrapping: every run of white space becomes one space.
inline std::string unwrapped(std::string_view text) {
  std::string result;
  for (const char character : text) {
    if (character != ' ' && character != '\n') {
      result += character;
    } else if (!result.ends_with(' ')) {
      result += ' ';
    }
  }
  return result;
}

inline std::string text_at(const json::value& value, std::string_view pointer) {
  return value.at_pointer(pointer).as_string().c_str();
}

inline std::int64_t number_at(const json::value& value, std::string_view pointer) {
  return value.at_pointer(pointer).as_int64();
}

inline Words checks_failed(const json::value& outcome) {
  Words checks;
  for (const json::value& violation : outcome.at("violations").as_array()) {
    checks.push_back(text_at(violation, "/check"));
  }
  return checks;
}

inline json::value violation_of(const json::value& outcome, std::string_view check) {
  for (const json::value& violation : outcome.at("violations").as_array()) {
    if (text_at(violation, "/check") == check) {
      return violation;
    }
  }
  throw std::runtime_error(fmt::format("{} holds in {}", check, json::serialize(outcome)));
}

// A scenario with one event, A, on one CPU. Its steps start on line 4.
inline std::string sampling_scenario(std::string_view steps, std::uint64_t period = 1000) {
  return fmt::format(
      "cpu: skylake-x\nevents: {{A: {{event: 'branches:u', period: {}}}}}\nsteps:\n{}", period,
      steps);
}

// For a test that needs a finding, which a newer point release may have fixed.
#define SKIP_IF_FIXED(finding)                                                         \
  if (pmusim({"run", finding}).status != 1 && pmusim({"test", finding}).status == 0) { \
    GTEST_SKIP() << "this kernel has fixed " << (finding);                             \
  }

// Runs the built program, with the user's own cache, in a folder of the test's own.
class ProgramTest : public testing::Test {
 protected:
  fs::path path_of(const std::string& name) const { return folder_.path() / name; }

  std::string write(const std::string& name, std::string_view text) const {
    fs::create_directories(path_of(name).parent_path());
    write_file(path_of(name), text);
    return name;
  }

  Command command_of(Words arguments) const {
    arguments.insert(arguments.begin(), PMUSIM_PROGRAM);
    return {.arguments = std::move(arguments), .directory = folder_.path()};
  }

  // The script finds the program and its arguments in "$@".
  Command scripted(const std::string& script, Words arguments) const {
    Command command = command_of(std::move(arguments));
    command.arguments.insert(command.arguments.begin(), {"sh", "-c", script, "sh"});
    return command;
  }

  CommandResult pmusim(Words arguments) const {
    return run_command(command_of(std::move(arguments)));
  }

  std::vector<json::value> objects(int status, Words arguments) const {
    arguments.emplace_back("--json");
    const CommandResult result = pmusim(std::move(arguments));
    EXPECT_THAT(result, ExitsWith(status));
    std::vector<json::value> values;
    for (const std::string& line : lines_in(result.output)) {
      values.push_back(json::parse(line));
    }
    return values;
  }

  json::value object(int status, Words arguments) const {
    const std::vector<json::value> values = objects(status, std::move(arguments));
    EXPECT_EQ(values.size(), 1);
    return values.at(0);
  }

 private:
  TemporaryDirectory folder_;
};

}  // namespace pmusim
