#include "harness/search/coverage/coverage.h"

#include <algorithm>
#include <map>
#include <set>

#include "harness/search/coverage/patch_map.h"
#include "harness/search/coverage/summary.h"
#include "harness/support/error.h"

namespace pmusim::coverage {
namespace {

using BlocksRun = std::set<Block>;

bool has_any(const BlocksRun& ran, const std::vector<Block>& blocks) {
  return std::ranges::any_of(blocks, [&](Block block) { return ran.contains(block); });
}

FileSummary summarise_file(const CodeFile& file, const BlocksRun& ran) {
  FileSummary summary;
  std::map<const CodeFunction*, bool> was_entered;
  for (const auto& [number, line] : file.lines) {
    if (!line.starts_statement || line.is_start_up) {
      continue;
    }
    ++summary.lines;
    const bool has_run = has_any(ran, line.blocks);
    was_entered[file.function_at(number)] |= has_run;
    if (!has_run) {
      summary.not_run.insert(number);
    }
  }
  for (const auto& [function, entered] : was_entered) {
    if (function != nullptr && !entered) {
      summary.functions_not_entered.insert(function->name);
    }
  }
  return summary;
}

PatchSummary summarise_patch(const PatchMap& patch, const BlocksRun& ran) {
  PatchSummary summary{.files_left_out = patch.files_left_out};
  std::set<LineNotRun> with_code;
  for (const ChangedLine& line : patch.lines) {
    if (std::ranges::count(patch.files_left_out, line.file) != 0) {
      continue;
    }
    if (line.code != ChangedLine::Code::compiled) {
      summary.lines_without_code += line.is_deletion ? 0 : 1;
      continue;
    }
    // Lines that were deleted together have one place, and count once.
    const LineNotRun entry{line.file, line.place, line.is_deletion, line.function,
                           line.is_deletion ? line.text_at_place : line.text};
    with_code.insert(entry);
    if (!is_met(line.proof, ran)) {
      summary.not_run.insert(entry);
    }
  }
  summary.lines = with_code.size();
  return summary;
}

template <typename Value>
void keep_common(std::set<Value>& kept, const std::set<Value>& other) {
  std::erase_if(kept, [&](const Value& value) { return !other.contains(value); });
}

bool are_of_same_sources(const Summary& one, const Summary& other) {
  const auto is_same_file = [](const auto& a, const auto& b) {
    return a.first == b.first && a.second.lines == b.second.lines;
  };
  return std::ranges::equal(one.files, other.files, is_same_file) &&
         one.patch.has_value() == other.patch.has_value() &&
         (!one.patch || one.patch->lines == other.patch->lines);
}

}  // namespace

boost::json::object coverage_json(Driver& driver, std::span<const Block> ran) {
  const BlocksRun blocks(ran.begin(), ran.end());
  const LineMap lines = map_lines(driver);
  Summary summary;
  for (const auto& [path, file] : lines) {
    if (file.is_drivers_own) {
      if (FileSummary own = summarise_file(file, blocks); own.lines > 0) {
        summary.files[path] = std::move(own);
      }
    }
  }
  if (const PatchMap patch = map_patches(driver.files(), lines); patch.is_patched) {
    summary.patch = summarise_patch(patch, blocks);
  }
  return summary_json(summary);
}

boost::json::object unite_coverage(const boost::json::object& one,
                                   const boost::json::object& other) {
  if (one.empty() || other.empty()) {
    return one.empty() ? other : one;
  }
  Summary united = read_summary(one);
  const Summary added = read_summary(other);
  if (!are_of_same_sources(united, added)) {
    throw InputError("the coverages are of different kernels, patches or compilers");
  }
  for (auto& [path, file] : united.files) {
    keep_common(file.not_run, added.files.at(path).not_run);
    keep_common(file.functions_not_entered, added.files.at(path).functions_not_entered);
  }
  if (united.patch && added.patch) {
    keep_common(united.patch->not_run, added.patch->not_run);
  }
  return summary_json(united);
}

}  // namespace pmusim::coverage
