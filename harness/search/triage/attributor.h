#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/search/recheck/shrunk_failure.h"
#include "harness/search/triage/fix_chooser.h"

// Says which known bug a failure is: the one whose fix makes it go away or, of those that have no
// fix, one that looks the same. No Runner may exist during a call, and each throws OutOfTime.
namespace pmusim::causes {

struct Attribution {
  std::optional<std::string> known;  // the name of a cause or of a user's scenario, or kAllFixes
  std::optional<Remedy> cure;        // nothing if it is known by its look alone
  std::optional<Shrunk> shrunk;      // always, unless one fix explains the failure as it was found
};

class Attributor {
 public:
  struct Settings {
    TryRemedy try_remedy;  // without it, all bugs are known by their look alone
    FixChooser::Budget budget;
    // If the kernel has pmusim's fixes already, those that it lacks. No others can be known.
    std::optional<std::vector<std::string>> left_out_fixes;
    recheck::ShouldStop stops_shrinking;
    recheck::ShouldStop stops_comparing;
  };

  Attributor(KnownFindings& known, const Testbed& testbed, Settings settings);

  Attribution attribute(const recheck::Failure& failure);

  // Cheaper: it tries the fixes on the failure as it is, and gives up where that would shrink it.
  std::optional<std::string> without_shrinking(const recheck::Failure& failure);

  // Much cheaper: it tries only the fixes that have explained failures of the same wording.
  std::optional<std::string> by_earlier_fixes(const recheck::Failure& failure);

  // Whether a failure of the patched kernel is still there with both that cure and the patches.
  bool survives_with_patches(Remedy cure, const recheck::Query& query);

 private:
  Suspect suspect_of(const recheck::Failure& failure, bool is_shrunk);
  std::string look_of(const recheck::Failure& failure) const;
  Attribution attribute_shrunk(const recheck::Failure& failure);
  void remember(const recheck::Failure& failure, const Remedy& cure);
  bool is_known_by_look(const Candidate& candidate) const;

  KnownFindings& known_;
  Testbed testbed_;
  Settings settings_;
  FixChooser chooser_;
  std::map<std::string, std::vector<Remedy>> cures_;  // by look, and by wording
};

}  // namespace pmusim::causes
