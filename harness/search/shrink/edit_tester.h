#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "harness/search/shrink/candidate.h"
#include "harness/search/shrink/edits.h"
#include "harness/search/shrink/symptom.h"

namespace pmusim::shrinking {

// Where an `anywhere` stands, in terms that outlast a change in the numbers of points.
struct Landmark {
  std::uint64_t instruction = 0;
  std::uint64_t earlier_hits = 0;
};

// A scenario in normal form that shows the failure.
struct Draft {
  // The line of each `anywhere`'s place is its number, from 1, so that it is known after an edit.
  Node document;
  Schedule schedule;
  std::vector<Landmark> landmarks;
  Violation violation;
  std::vector<std::uint64_t> truths;  // of its events, at the end
  std::uint64_t records = 0;
  bool is_conclusive = true;

  // For its edited copies. A smaller number, such as a period, can make a far longer run.
  std::uint64_t records_allowed() const { return 2 * records + 5000; }
};

using Filter = std::function<bool(const Draft&)>;

// How hard to look for a schedule on which an edited scenario fails.
enum class Effort : std::uint8_t { same_schedule, same_landmarks, search };

Node edited(const Draft& draft, const Edit& edit);

// Tells whether an edited scenario still shows the failure, on its old schedule or on a new one.
class EditTester {
 public:
  // Throws std::invalid_argument if the schedule gives no violation of that check and event.
  EditTester(ShrinkContext& context, Node document, const Schedule& schedule,
             const Violation& violation);

  const Draft& original() const { return original_; }
  const Symptom& symptom() const { return *symptom_; }
  ShrinkContext& context() { return context_; }

  // The draft that an edited copy of `from` makes, if it is valid and still shows the failure.
  std::optional<Draft> examine(const Draft& from, Node document, Effort effort);
  // Whether it is valid, and a search finds no violation of the failure's check.
  bool is_cured(const Draft& from, const Node& document);

 private:
  using Test = std::function<bool(const Candidate&, const std::vector<Violation>&)>;

  std::optional<Schedule> find_schedule(const Draft& from, Candidate& candidate, Effort effort,
                                        const Test& fails);
  std::optional<Schedule> search(const Draft& from, Candidate& candidate, const Test& fails);
  Draft draft_of(Node document, Candidate& candidate, const Schedule& schedule,
                 const Violation& violation) const;

  ShrinkContext& context_;
  std::optional<Symptom> symptom_;
  Draft original_;
  bool is_misuse_ = false;  // the original scenario is a misuse
};

}  // namespace pmusim::shrinking
