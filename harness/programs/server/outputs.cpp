#include "harness/programs/server/outputs.h"

#include <fmt/format.h>

namespace pmusim::capi {

Outputs::Outputs(const Description& description)
    : trace_writer_(description.trace),
      page_writer_(description.html),
      traces_only_failure_(description.traces_only_failure),
      provenance_(description.provenance) {}

void Outputs::start(const Setup& setup, const Simulation& machine, Driver& driver) {
  if (trace_writer_) {
    trace_.emplace(setup, driver);
  }
  if (page_writer_) {
    page_ = make_export(exports::Format::html, {setup, outcome_, provenance_, machine, driver});
  }
}

void Outputs::take(const record::Stamp& stamp, const record::Record& record) {
  if (trace_ && !has_trace_ended_) {
    trace_->take(stamp, record);
  }
  if (page_) {
    page_->take(stamp, record);
  }
}

void Outputs::end_call(const Findings& findings) {
  constexpr std::size_t kKeptBytes = 1U << 20;
  if (!traces_only_failure_) {
    return;
  }
  has_trace_ended_ = !findings.all().empty();
  if (std::string& text = trace_->text(); !has_trace_ended_ && text.size() > 2 * kKeptBytes) {
    text.erase(0, text.find('\n', text.size() - kKeptBytes) + 1);
  }
}

// The page's writer has a copy of the trace's pipe, so it has to end first.
void Outputs::write(const Findings& findings) {
  if (page_) {
    outcome_.violations = findings.violations();
    outcome_.own_violations = outcome_.violations.size();
    outcome_.verdict = outcome_.violations.empty() ? Verdict::pass : Verdict::fail;
    std::string report;
    for (const auto& [check, message] : findings.all()) {
      report += fmt::format("{}: {}\n", check, message);
    }
    page_writer_->write(page_->contents(report.empty() ? "No check has failed.\n" : report));
  }
  if (trace_) {
    trace_writer_->write(traces_only_failure_ && findings.all().empty() ? "" : trace_->text());
  }
}

}  // namespace pmusim::capi
