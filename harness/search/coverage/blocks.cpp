#include "harness/search/coverage/blocks.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <stdexcept>

#include "harness/search/coverage/machine_code.h"

namespace pmusim::coverage {
namespace {

static_assert(kLevels == PMUSIM_PLANES);

Marks& start_counting(Driver& driver, Marks::Counting counting) {
  Marks& marks = driver.image().mark_counters();
  if (marks.counting() != Marks::Counting::off) {
    throw std::logic_error("the driver's blocks are being watched already");
  }
  marks.set_counting(counting);
  return marks;
}

}  // namespace

SeenBlocks::SeenBlocks(Driver& driver)
    : marks_(start_counting(driver, Marks::Counting::first_pass)) {}

SeenBlocks::~SeenBlocks() {
  marks_.set_counting(Marks::Counting::off);
}

std::vector<Block> SeenBlocks::blocks() const {
  std::vector<Marks::Passes> passes;
  marks_.read_counts(passes);
  std::vector<Block> seen(passes.size());
  std::ranges::transform(passes, seen.begin(), &Marks::Passes::mark);
  std::ranges::sort(seen);
  return seen;
}

BlockRecorder::BlockRecorder(Driver& driver)
    : marks_(driver.image().mark_counters()),
      elf_(driver.files().elf),
      is_nested_(marks_.counting() == Marks::Counting::every_pass),
      times_taken_(marks_.addresses().size()) {
  if (is_nested_) {
    marks_.forget_counts();
    return;
  }
  start_counting(driver, Marks::Counting::every_pass);
  const Driver::Entries& entries = driver.entries();
  marks_.assign_plane(entries.nmi, static_cast<unsigned>(Level::nmi));
  for (const Address entry : {entries.interrupt, entries.timer, entries.tick}) {
    marks_.assign_plane(entry, static_cast<unsigned>(Level::interrupt));
  }
}

BlockRecorder::~BlockRecorder() {
  if (is_nested_) {
    marks_.forget_counts();
  } else {
    marks_.set_counting(Marks::Counting::off);
  }
}

std::span<const BlockHit> BlockRecorder::take() {
  marks_.read_counts(passes_);
  marks_.forget_counts();
  hits_.clear();
  for (const Marks::Passes& passes : passes_) {
    hits_.push_back({passes.mark, passes.times, static_cast<Level>(passes.plane)});
    times_taken_[passes.mark] += passes.times;
  }
  return hits_;
}

std::vector<Block> BlockRecorder::all_taken() const {
  std::vector<Block> taken;
  for (Block block = 0; block < times_taken_.size(); ++block) {
    if (times_taken_[block] != 0) {
      taken.push_back(block);
    }
  }
  return taken;
}

std::vector<Block> BlockRecorder::jumps_taken() const {
  static std::map<std::filesystem::path, MachineCode> decoded;
  return decoded.try_emplace(elf_, elf_).first->second.jumps_shown_by(times_taken_);
}

std::vector<Block> BlockRecorder::take_runs() {
  take();
  std::vector<Block> ran = all_taken();
  std::ranges::copy(jumps_taken(), std::back_inserter(ran));
  std::ranges::fill(times_taken_, 0);
  return ran;
}

}  // namespace pmusim::coverage
