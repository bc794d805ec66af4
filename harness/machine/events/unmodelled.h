#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/scenario/event.h"
#include "model/core/profile.h"

// What an event can ask for that a real machine has and this one lacks.
namespace pmusim {

struct Unmodelled {
  enum class Fate : std::uint8_t {
    inert,    // the driver takes the event, and the feature does nothing
    unseen,   // likewise, but a real program gets what a real machine would give it
    refused,  // the driver gives EOPNOTSUPP, because the image lacks the code
    unusable  // the event cannot run here at all, and is never given to the driver
  };

  std::string what;
  Fate fate = Fate::inert;
};

// For a PMU that the image does not have. Absent if the real processor has none either.
std::optional<Unmodelled> unmodelled_pmu(std::string_view pmu, model::Vendor vendor);

// `attributes` are complete, so it makes no difference how the scenario spelt them.
// `core_config` is what an event of a core PMU selects, where that is known.
std::vector<Unmodelled> unmodelled_features(const Event& written, const EventAttributes& attributes,
                                            std::optional<std::uint64_t> core_config,
                                            const model::Profile& profile);

// What a run has asked for in vain, which keeps it from passing.
class Omissions {
 public:
  void note(const std::string& what, std::string_view asker);
  // The run goes on without the event, so that the checks still see the others.
  void leave_out(EventIndex event) { left_out_.push_back(event); }

  bool is_left_out(EventIndex event) const;
  // If so, the run is not the one whose results the scenario expects.
  bool has_left_out_events() const { return !left_out_.empty(); }
  std::optional<std::string> reason() const;

 private:
  struct Entry {
    std::string what;
    std::string first_asker;
  };

  std::vector<Entry> entries_;
  std::vector<EventIndex> left_out_;
};

}  // namespace pmusim
