#include "harness/report/exports/junit.h"

#include <fmt/format.h>

#include <map>

#include "harness/report/exports/markup.h"

namespace pmusim::exports {
namespace {

std::string junit_totals(std::span<const TestSuite> suites) {
  std::size_t tests = 0;
  std::map<TestResult::Kind, std::size_t> kinds;
  for (const TestSuite& suite : suites) {
    for (const TestResult& result : suite.results) {
      ++tests;
      ++kinds[result.kind];
    }
  }
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests,
                     kinds[TestResult::Kind::failure], kinds[TestResult::Kind::error],
                     kinds[TestResult::Kind::skip]);
}

std::string junit_case(const TestSuite& suite, const TestResult& result) {
  const char* element = result.kind == TestResult::Kind::failure ? "failure"
                        : result.kind == TestResult::Kind::error ? "error"
                        : result.kind == TestResult::Kind::skip  ? "skipped"
                                                                 : nullptr;
  const std::string details = markup_lines(result.details);
  const std::string type =
      result.error_type.empty() ? "" : fmt::format(R"( type="{}")", result.error_type);
  return fmt::format(
      "    <testcase classname=\"{}\" name=\"{}\">\n      {}\n    </testcase>\n",
      markup_text(suite.name), markup_text(result.name),
      element == nullptr
          ? fmt::format("<system-out>{}{}</system-out>", markup_text(result.summary),
                        (result.summary.empty() || details.empty() ? "" : "\n") + details)
          : fmt::format(R"(<{0} message="{1}"{2}>{3}</{0}>)", element, markup_text(result.summary),
                        type, details));
}

}  // namespace

std::string junit_xml(std::span<const TestSuite> suites) {
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"pmusim\" {}>\n",
                  junit_totals(suites));
  for (const TestSuite& suite : suites) {
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", markup_text(suite.name),
                       junit_totals({&suite, 1}));
    for (const TestResult& result : suite.results) {
      xml += junit_case(suite, result);
    }
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace pmusim::exports
