#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "harness/review/results/patch_review.h"
#include "harness/run/images.h"
#include "harness/search/coverage/machine_code.h"
#include "harness/search/coverage/patch_map.h"

// Which lines a patch has changed, whether each has run, and why not.
namespace pmusim::review {

// Each set should also hold BlockRecorder::jumps_taken(). In one that holds no jump, a branch that
// is nothing but a jump counts as run once its test has.
struct Evidence {
  std::set<coverage::Block> ran;          // on the patched image, under the checks, boot included
  std::set<coverage::Block> ran_on_base;  // in scenarios that also ran on the patched image
};

class LineAccount {
 public:
  // Unless every processor is run, code that is out of reach may be another's.
  explicit LineAccount(bool runs_every_cpu = true) : runs_every_cpu_(runs_every_cpu) {}

  // Once for each kind of image. No Driver may exist. The map lives as long as this object.
  const coverage::PatchMap& add_images(const DriverImage& before, const DriverImage& after);

  bool wants_resctrl() const;  // whether that image could test more of the patch
  bool changes_kernel_code() const { return !lines_.empty(); }
  std::size_t lines_with_code() const { return lines_.size(); }
  std::vector<std::pair<std::string, std::string>> renamed_functions() const;  // old, then new

  // Each takes one Evidence for each call of add_images(), in their order.
  std::vector<Untested> untested(std::span<const Evidence> evidence) const;
  std::vector<SourceLine> lines_run(std::span<const Evidence> evidence) const;
  std::vector<DiffFile> diff(std::span<const Evidence> evidence) const;

 private:
  struct Pair {
    coverage::PatchMap map;
    // Null unless a line's proof is about that image.
    std::shared_ptr<const coverage::MachineCode> code;
    std::shared_ptr<const coverage::MachineCode> base_code;
  };
  // A line with code, in one pair's map.
  struct Form {
    std::size_t pair;
    std::size_t line;
  };
  class Reach;

  const coverage::ChangedLine& line_of(const Form& form) const;
  bool has_run(const std::vector<Form>& forms, std::span<const Evidence> evidence) const;

  bool runs_every_cpu_;
  std::deque<Pair> pairs_;
  std::map<SourceLine, std::vector<Form>> lines_;
};

}  // namespace pmusim::review
