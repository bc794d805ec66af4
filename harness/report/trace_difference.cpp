#include "harness/report/trace_difference.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value_from.hpp>

#include "harness/report/prose.h"
#include "harness/report/sites.h"
#include "harness/support/files.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

constexpr std::size_t kLinesBeforeDifference = 8;
constexpr std::size_t kLinesAfterDifference = 4;

std::string source_line(const ComparedRun& run, const SourceFrame& frame) {
  const std::filesystem::path path = run.sources / frame.file;
  const std::string text = std::filesystem::is_regular_file(path) ? read_file(path) : "";
  const std::vector<std::string_view> lines = split(text, '\n');
  const auto index = static_cast<std::size_t>(frame.line) - 1;
  std::string line(index < lines.size() ? trimmed(lines[index]) : "");
  std::ranges::replace(line, '\t', ' ');
  return printable(line);
}

std::string side_heading(std::string_view lead, const ComparedRun& run) {
  std::string text = run.kernel;
  for (const std::string& patch : run.patches) {
    text += " + " + patch;
  }
  text += run.failed_checks.empty() ? ": " + run.verdict
                                    : fmt::format(": fails {}", fmt::join(run.failed_checks, ", "));
  return wrapped(lead, printable(text + (run.reason.empty() ? "" : "; " + run.reason)), 4,
                 run.patches);
}

std::string marked_lines(char mark, const ComparedRun& run, std::size_t first, std::size_t end,
                         bool shows_cpus) {
  std::string text;
  for (std::size_t index = first; index < std::min(end, run.trace.lines.size()); ++index) {
    const ComparedTrace::Line& line = run.trace.lines[index];
    text += fmt::format("{} {}{:{}}{}\n", mark, shows_cpus ? fmt::format("[{}] ", line.cpu) : "",
                        "", 2 * line.depth, line.text);
  }
  return text;
}

boost::json::value frame_json(const ComparedRun& run, const SourceFrame* frame) {
  if (frame == nullptr) {
    return nullptr;
  }
  return boost::json::object{{"function", frame->function},
                             {"file", frame->file},
                             {"line", frame->line},
                             {"source", source_line(run, *frame)}};
}

}  // namespace

TraceDifference::TraceDifference(const ComparedRun& old_run, const ComparedRun& new_run)
    : old_(old_run), new_(new_run) {
  const auto& olds = old_.trace.lines;
  const auto& news = new_.trace.lines;
  const auto [old_end, new_end] =
      std::mismatch(olds.begin(), olds.end(), news.begin(), news.end(),
                    [](const auto& a, const auto& b) { return a.key == b.key && a.cpu == b.cpu; });
  index_ = old_end - olds.begin();
  exists_ = old_end != olds.end() || new_end != news.end();
}

const ComparedTrace::Line* TraceDifference::line_of(const ComparedRun& run) const {
  return index_ < run.trace.lines.size() ? &run.trace.lines[index_] : nullptr;
}

const std::vector<SourceFrame>& TraceDifference::stack_of(const ComparedRun& run) const {
  return run.trace.stacks[line_of(run) != nullptr ? line_of(run)->stack : 0];
}

// The innermost function that both sides are in, which is where their paths forked.
const SourceFrame* TraceDifference::last_shared_frame(const ComparedRun& run) const {
  const std::vector<SourceFrame>& own = stack_of(run);
  const std::vector<SourceFrame>& other = stack_of(&run == &old_ ? new_ : old_);
  const auto end =
      std::mismatch(own.rbegin(), own.rend(), other.rbegin(), other.rend(),
                    [](const auto& a, const auto& b) { return a.function == b.function; })
          .first;
  return end == own.rbegin() ? nullptr : &*(end - 1);
}

// If one side is still in a step when the other has begun the next, the earlier step differs.
unsigned TraceDifference::step() const {
  const auto step_of = [this](const ComparedRun& run) {
    return line_of(run) != nullptr ? line_of(run)->step : ~0U;
  };
  return std::min(step_of(old_), step_of(new_));
}

std::size_t TraceDifference::start_of_context() const {
  return index_ - std::min(index_, kLinesBeforeDifference);
}

std::string TraceDifference::place_text(std::string_view side, const ComparedRun& run) const {
  const std::vector<SourceFrame>& stack = stack_of(run);
  if (stack.empty()) {
    return fmt::format("{}: {}\n", side,
                       line_of(run) != nullptr ? "outside driver code" : "the run has ended");
  }
  const auto shown = [&](std::string_view lead, const SourceFrame& frame) {
    return fmt::format("{} {} ({})\n         {}\n", lead, frame.function, short_location(frame),
                       source_line(run, frame));
  };
  const SourceFrame* shared = last_shared_frame(run);
  return shown(fmt::format("{}: in", side), stack.front()) +
         (shared != nullptr && shared != stack.data() ? shown("     from", *shared) : "");
}

std::string TraceDifference::text(const std::string& label, bool shows_cpus) const {
  std::string text = wrapped("",
                             exists_ ? fmt::format("{}: the traces part in step {}", label, step())
                                     : fmt::format("{}: the traces agree, in all {}", label,
                                                   counted(index_, "line")),
                             2, {label}) +
                     side_heading("--- old: ", old_) + side_heading("+++ new: ", new_);
  if (!exists_) {
    return text;
  }
  text += '\n';
  std::size_t heading = start_of_context();
  while (heading > 0 && old_.trace.lines[heading].depth != 0) {
    --heading;
  }
  if (heading < start_of_context()) {
    text += marked_lines(' ', old_, heading, heading + 1, shows_cpus);
    text += heading + 1 < start_of_context() ? "    ...\n" : "";
  }
  return text + marked_lines(' ', old_, start_of_context(), index_, shows_cpus) +
         marked_lines('-', old_, index_, index_ + kLinesAfterDifference, shows_cpus) +
         marked_lines('+', new_, index_, index_ + kLinesAfterDifference, shows_cpus) + '\n' +
         place_text("old", old_) + place_text("new", new_);
}

boost::json::object TraceDifference::side_json(const ComparedRun& run) const {
  boost::json::object side{{"kernel", run.kernel},
                           {"patches", boost::json::value_from(run.patches)},
                           {"verdict", run.verdict},
                           {"checks", boost::json::value_from(run.failed_checks)}};
  if (!run.reason.empty()) {
    side["reason"] = run.reason;
  }
  if (exists_) {
    const ComparedTrace::Line* line = line_of(run);
    const std::vector<SourceFrame>& stack = stack_of(run);
    side["text"] = line != nullptr ? boost::json::value(line->text) : nullptr;
    side["cpu"] = line != nullptr ? boost::json::value(line->cpu) : nullptr;
    side["in"] = frame_json(run, stack.empty() ? nullptr : stack.data());
    side["from"] = frame_json(run, last_shared_frame(run));
    boost::json::array& backtrace = side["backtrace"].emplace_array();
    for (const SourceFrame& frame : stack) {
      backtrace.emplace_back(frame_text(frame));
    }
  }
  return side;
}

boost::json::object TraceDifference::json() const {
  boost::json::object object{{"same", !exists_},
                             {"equal_lines", index_},
                             {"old", side_json(old_)},
                             {"new", side_json(new_)}};
  if (exists_) {
    object["step"] = step();
    boost::json::array& context = object["context"].emplace_array();
    for (std::size_t index = start_of_context(); index < index_; ++index) {
      context.emplace_back(old_.trace.lines[index].text);
    }
  }
  return object;
}

}  // namespace pmusim
