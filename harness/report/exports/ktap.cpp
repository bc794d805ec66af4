#include "harness/report/exports/ktap.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/strings.h"

namespace pmusim::exports {
namespace {

using ResultKind = TestResult::Kind;

bool is_ok(const TestResult& result) {
  return result.kind != ResultKind::failure && result.kind != ResultKind::error;
}

// A `#` would start a directive.
std::string ktap_words(std::string_view text) {
  return fmt::format("{}", fmt::join(split(printable(text), '#'), "\\x23"));
}

std::string result_lines(std::string_view indent, std::size_t number, const TestResult& result) {
  std::string text;
  if (!trimmed(result.details).empty()) {
    const std::string_view details = result.details;
    for (const std::string_view line :
         split(details.substr(0, details.find_last_not_of('\n') + 1), '\n')) {
      // With one space, a line of the user's could pass for `# Subtest: NAME`.
      text += fmt::format("{}#{}{}\n", indent, line.empty() ? "" : "  ", printable(line));
    }
  }
  const char* directive = result.kind == ResultKind::skip               ? "SKIP"
                          : result.kind == ResultKind::expected_failure ? "XFAIL"
                          : result.kind == ResultKind::error            ? "ERROR"
                                                                        : nullptr;
  text += fmt::format("{}{} {} {}", indent, is_ok(result) ? "ok" : "not ok", number,
                      ktap_words(result.name));
  return text +
         (directive == nullptr ? ""
                               : fmt::format(" # {} {}", directive, ktap_words(result.summary))) +
         '\n';
}

TestResult result_of_all(const TestSuite& suite) {
  if (std::ranges::all_of(suite.results,
                          [](const TestResult& each) { return each.kind == ResultKind::skip; })) {
    return {ResultKind::skip, suite.name, suite.results.front().summary};
  }
  if (std::ranges::count(suite.results, ResultKind::failure, &TestResult::kind) != 0) {
    return {ResultKind::failure, suite.name};
  }
  const auto error = std::ranges::find_if_not(suite.results, is_ok);
  return error != suite.results.end() ? TestResult{ResultKind::error, suite.name, error->summary}
                                      : TestResult{ResultKind::pass, suite.name};
}

}  // namespace

std::string ktap_plan(std::size_t tests) {
  return fmt::format("KTAP version 1\n1..{}\n", tests);
}

std::string ktap_test(std::size_t number, const TestSuite& suite) {
  if (suite.results.size() == 1) {
    return result_lines("", number, suite.results.front());
  }
  std::string text = fmt::format("  KTAP version 1\n  # Subtest: {}\n  1..{}\n",
                                 ktap_words(suite.name), suite.results.size());
  for (std::size_t index = 0; index < suite.results.size(); ++index) {
    TestResult result = suite.results[index];
    // kunit.py takes a result with the suite's name for the end of the suite.
    result.name += result.name == suite.name ? ", as written" : "";
    text += result_lines("  ", index + 1, result);
  }
  return text + result_lines("", number, result_of_all(suite));
}

}  // namespace pmusim::exports
