#pragma once

#include <boost/describe.hpp>
#include <boost/json.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/run/schedules/shard.h"
#include "harness/search/results/search_result.h"

// What `pmusim review` has found out about one patch. Every output is made from it. Users store
// its JSON, so a member keeps its name.
namespace pmusim::review {

// The first that applies is the verdict.
enum class PatchVerdict : std::uint8_t { broke, does_not_build, not_tested, fixed, clean };
BOOST_DESCRIBE_ENUM(PatchVerdict, broke, does_not_build, not_tested, fixed, clean)

// Why something was not tested.
enum class Gap : std::uint8_t {
  not_compiled,     // the image has no code for the line
  not_modelled,     // it needs hardware or a part of the kernel that is not simulated
  missing_service,  // a run stopped at a kernel function that pmusim lacks
  not_reached,      // no run came to it in the time
  unverified,       // the time ended before a failure was shown to be new or old
  unfinished,       // the review was interrupted, or lost a worker or a shard
};
BOOST_DESCRIBE_ENUM(Gap, not_compiled, not_modelled, missing_service, not_reached, unverified,
                    unfinished)

// In JSON and in text, these two are spelled with hyphens.
std::string name_of(PatchVerdict verdict);
std::string name_of(Gap gap);
void tag_invoke(boost::json::value_from_tag tag, boost::json::value& json, PatchVerdict verdict);
void tag_invoke(boost::json::value_from_tag tag, boost::json::value& json, Gap gap);
PatchVerdict tag_invoke(boost::json::value_to_tag<PatchVerdict> tag,
                        const boost::json::value& json);
Gap tag_invoke(boost::json::value_to_tag<Gap> tag, const boost::json::value& json);

struct SourceLine {
  std::string file;
  int line = 0;  // before the patch if it is deleted, and else after it
  bool deleted = false;

  auto operator<=>(const SourceLine&) const = default;
};
BOOST_DESCRIBE_STRUCT(SourceLine, (), (file, line, deleted))

// A changed line that never ran. With no `file`, it is about the whole patch.
struct Untested : SourceLine {
  std::string function;
  std::string text;
  Gap reason = Gap::not_reached;
  std::string why;  // the reason in a phrase, which names any missing function
};
BOOST_DESCRIBE_STRUCT(Untested, (SourceLine), (function, text, reason, why))

// A failure on the patched kernel, with its shrunk scenario.
struct PatchFailure : ReportedFailure {
  std::string cause;  // a key that is fit for a file's name, and equal for failures of one kind
  std::string cpu;
  std::string origin;             // the library's scenario that it came from; empty if invented
  std::vector<SourceLine> lines;  // the changed lines that its run passes
  std::string replay;             // the command
  std::string report;             // of at most 72 columns, for a reply
  std::string timeline;           // the web page of its run; not in the JSON
};
BOOST_DESCRIBE_STRUCT(PatchFailure, (ReportedFailure), (cause, cpu, origin, lines, replay, report))

// A scenario that failed before the patch, and now passes with its race still reached.
struct FixedScenario {
  std::string name;  // its path in the library, or the file of an earlier patch's failure
  std::vector<std::string> checks;
};
BOOST_DESCRIBE_STRUCT(FixedScenario, (), (name, checks))

// What ran on one processor.
struct CpuEffort {
  std::string cpu;
  std::uint64_t library_scenarios = 0;
  std::uint64_t scenarios = 0;  // invented
  std::uint64_t schedules = 0;
};
BOOST_DESCRIBE_STRUCT(CpuEffort, (), (cpu, library_scenarios, scenarios, schedules))

// A line of the patch as a diff shows it.
struct DiffLine {
  enum class State : std::uint8_t { context, no_code, ran, not_run };

  int old_line = 0;  // 0 if it is added
  int new_line = 0;  // 0 if it is deleted
  std::string text;
  State state = State::context;
};

struct DiffFile {
  std::string path;
  std::vector<std::vector<DiffLine>> hunks;
};

struct PatchReview {
  std::size_t patch = 0;  // from 1
  std::string subject;
  PatchVerdict verdict = PatchVerdict::not_tested;
  std::vector<PatchFailure> broke;
  std::vector<FixedScenario> fixed;
  std::vector<Untested> untested;
  std::vector<PatchFailure> exposed;  // the base's own bugs, which the patch brought to light

  std::size_t patches = 0;  // in the series
  std::string kernel;
  std::string build_error;        // the compiler's words
  std::size_t changed_lines = 0;  // with code
  std::vector<CpuEffort> cpus;
  std::uint64_t failed_before = 0;  // runs that fail in just the same way without the patch
  std::vector<std::string> notes;
  std::uint64_t seed = 0;
  double seconds = 0;    // of search
  std::string identity;  // equal for the shards of one review of one patch
  Shard shard;
  std::string search = "review";
  int format = kSearchResultFormat;

  std::vector<DiffFile> diff;  // not in the JSON
};
BOOST_DESCRIBE_STRUCT(PatchReview, (),
                      (patch, subject, verdict, broke, fixed, untested, exposed, patches, kernel,
                       build_error, changed_lines, cpus, failed_before, notes, seed, seconds,
                       identity, shard, search, format))

// What the lists come to.
inline PatchVerdict verdict_of(const PatchReview& review) {
  return !review.broke.empty()         ? PatchVerdict::broke
         : !review.build_error.empty() ? PatchVerdict::does_not_build
         : !review.untested.empty()    ? PatchVerdict::not_tested
         : !review.fixed.empty()       ? PatchVerdict::fixed
                                       : PatchVerdict::clean;
}

}  // namespace pmusim::review
