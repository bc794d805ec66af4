#include "harness/search/shards/merge.h"

#include <fmt/format.h>

#include <boost/json.hpp>
#include <map>
#include <utility>

#include "harness/run/schedules/shard.h"
#include "harness/search/coverage/coverage.h"
#include "harness/search/explore/summary.h"
#include "harness/search/shards/hunt_doubt.h"
#include "harness/support/files.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

using boost::json::array;
using boost::json::object;
using boost::json::value;

struct ShardResult {
  Place place;
  object json;

  // A hunt has no end of its own, so it has done its part unless something stopped it.
  bool is_finished() const {
    return json.at("search") == "hunt" ? !json.at("interrupted").as_bool()
                                       : json.at("complete").as_bool();
  }
  // Of two results for one shard, as after a restart, the greater counts.
  auto worth() const {
    return std::tuple(json.at("verdict") == "fail", is_finished(),
                      json.at("schedules").to_number<std::uint64_t>());
  }
};

struct ShardSet {
  unsigned count = 0;
  std::map<unsigned, ShardResult> by_index;
};

// JSON that is not what it claims to be makes Boost throw.
template <typename Work>
void blaming(const Place& place, Work work) {
  try {
    work();
  } catch (const InputError& error) {
    throw InputError(place, error.cause());
  } catch (const std::exception&) {
    throw InputError(place, "this is not what `explore --json` or `hunt --json` prints");
  }
}

// Sums the counts of entries that have the same `key`, and appends the others.
void unite_by(std::string_view key, array& sum, const array& more,
              std::initializer_list<std::string_view> counts) {
  std::map<std::string, std::size_t> indexes;
  for (std::size_t index = 0; index < sum.size(); ++index) {
    indexes[sum[index].at(key).as_string().c_str()] = index;
  }
  for (const value& entry : more) {
    const auto known = indexes.find(entry.at(key).as_string().c_str());
    if (known == indexes.end()) {
      sum.push_back(entry);
      continue;
    }
    for (const std::string_view count : counts) {
      value& total = sum[known->second].at(count);
      total = total.to_number<std::uint64_t>() + entry.at(count).to_number<std::uint64_t>();
    }
  }
}

class Merger {
 public:
  void read(const std::filesystem::path& file) {
    const std::string text = std::filesystem::exists(file) ? read_file(file) : "";
    if (trimmed(text).empty()) {
      problems_.push_back(fmt::format("{} is missing or empty", file.string()));
    }
    int number = 0;
    for (const std::string_view line : split(text, '\n')) {
      const Place place{file.string(), ++number};
      boost::json::error_code error;
      const value json = boost::json::parse(line, error);
      if (error == boost::json::error::incomplete && line.starts_with('{')) {
        problems_.push_back(fmt::format("{} is cut short", file.string()));
      } else if (!trimmed(line).empty()) {
        blaming(place, [&] { file_away({place, json.as_object()}); });
      }
    }
  }

  object merged() {
    for (const auto& [identity, shards] : searches_) {
      note_gaps(shards);
      for (const auto& [index, shard] : shards.by_index) {
        blaming(shard.place, [this, &json = shard.json] { add(json); });
      }
    }
    const bool is_whole = !searches_.empty() && lost_.empty() && unfinished_.empty() &&
                          // Each file of a hunt may be a search of its own.
                          (problems_.empty() || sum_["search"] == "explore");
    if (is_whole && !has_failed_ && !is_in_doubt_) {
      doubt_idle_injections();
    }
    sum_["verdict"] = has_failed_ ? "fail" : is_whole && !is_in_doubt_ ? "pass" : "inconclusive";
    sum_["complete"] = is_whole && sum_["search"] == "explore";
    sum_["ending"] = is_whole ? "exhausted" : lost_.empty() ? "shards unfinished" : "shards lost";
    sum_["shards"] = {{"merged", merged_count_}, {"lost", lost_}, {"unfinished", unfinished_}};
    if (!problems_.empty()) {
      sum_["reason"] = fmt::format("{}", fmt::join(problems_, "; "));
    }
    return sum_;
  }

 private:
  void file_away(ShardResult result) {
    const object& json = result.json;
    if (json.contains("verdict") && json.at("verdict") == "skip") {
      problems_.push_back(fmt::format("{} was skipped: {}", result.place.file,
                                      json.at("reason").as_string().c_str()));
      return;
    }
    if (json.at("format") != kSearchResultFormat) {
      throw InputError("this result needs a newer pmusim");
    }
    const std::string identity = json.at("identity").as_string().c_str();
    const Shard shard = parse_shard({fmt::format("{}/{}", json.at("shard").at("index").as_int64(),
                                                 json.at("shard").at("count").as_int64())});
    if (searches_.empty()) {
      describe_like(json);
    } else if (json.at("search") != sum_["search"] ||
               (json.at("search") == "explore" && !searches_.contains(identity))) {
      throw InputError("this is a result of another search than the files before it");
    }
    ShardSet& shards = searches_[identity];
    if (std::exchange(shards.count, shard.count) != shard.count && !shards.by_index.empty()) {
      throw InputError("the files before this one split the search into another number of shards");
    }
    const auto known = shards.by_index.find(shard.index);
    if (known == shards.by_index.end() || known->second.worth() < result.worth()) {
      shards.by_index[shard.index] = std::move(result);
    }
  }

  void describe_like(const object& json) {
    for (const char* key :
         {"search", "file", "driver", "kernel", "patches", "bounds", "estimate"}) {
      if (json.contains(key)) {
        sum_[key] = json.at(key);
      }
    }
  }

  void note_gaps(const ShardSet& shards) {
    std::vector<unsigned> lost;
    for (unsigned index = 1; index <= shards.count; ++index) {
      const auto shard = shards.by_index.find(index);
      if (shard == shards.by_index.end()) {
        lost.push_back(index);
        lost_.emplace_back(index);
      } else {
        blaming(shard->second.place, [&] { note_ending(index, shard->second); });
      }
    }
    if (!lost.empty()) {
      problems_.push_back(fmt::format("of {} shards there is no result for {}", shards.count,
                                      fmt::join(lost, ", ")));
    }
  }

  void note_ending(unsigned index, const ShardResult& shard) {
    const value& verdict = shard.json.at("verdict");
    has_failed_ = has_failed_ || verdict == "fail";
    if (!shard.is_finished()) {
      unfinished_.emplace_back(index);
      problems_.push_back(fmt::format("shard {} did not finish", index));
    } else if (verdict != "pass" && verdict != "fail") {
      is_in_doubt_ = true;
      const value* reason = shard.json.if_contains("reason");
      problems_.push_back(fmt::format("shard {} is inconclusive: {}", index,
                                      reason != nullptr ? reason->as_string().c_str() : ""));
    } else if (verdict == "pass" && shard.json.at("search") == "hunt") {
      // The first release passed hunts that its own counts speak against.
      if (const std::optional<std::string> doubt = why_hunt_proves_nothing(shard.json)) {
        is_in_doubt_ = true;
        problems_.push_back(fmt::format("shard {} is inconclusive: {}", index, *doubt));
      }
    }
  }

  void doubt_idle_injections() {
    std::string complaint;
    for (const auto& [key, own] : injections_) {
      complaint = complaint.empty() ? own : complaint;
    }
    // Results of the first release show no more than that no schedule needed a run.
    if (lacks_injections_) {
      const bool is_all_idle = sum_.contains("idle_schedules") && sum_.at("schedules") != 0 &&
                               sum_.at("idle_schedules") == sum_.at("schedules");
      complaint = is_all_idle ? "an injection did nothing at every point" : "";
    }
    if (!complaint.empty()) {
      is_in_doubt_ = true;
      problems_.push_back(complaint);
    }
  }

  void add_note(std::string_view text) {
    array& notes = sum_["notes"].as_array();
    if (std::ranges::count(notes, value(text)) == 0) {
      notes.emplace_back(text);
    }
  }

  void add_exploration(const object& json) {
    for (const std::string& caveat : bound_caveats(json.at("bounds"))) {
      add_note(caveat);
    }
    for (const value& note : json.at("notes").as_array()) {
      add_note(note.as_string());
    }
    if (!json.contains("injections")) {
      lacks_injections_ = true;
      return;
    }
    for (const auto& entry : json.at("injections").as_object()) {
      const std::string complaint(entry.value().as_string());
      std::string& known = injections_.try_emplace(entry.key(), complaint).first->second;
      known = complaint.empty() ? "" : known;
    }
  }

  void add(const object& json) {
    ++merged_count_;
    for (const char* key : {"schedules", "failing_schedules", "idle_schedules", "scenarios"}) {
      if (json.contains(key)) {
        sum_[key] = json.at(key).to_number<std::uint64_t>() +
                    (sum_.contains(key) ? sum_[key].to_number<std::uint64_t>() : 0);
      }
    }
    sum_["seconds"] = sum_["seconds"].to_number<double>() + json.at("seconds").to_number<double>();
    sum_["coverage"] =
        coverage::unite_coverage(sum_["coverage"].as_object(), json.at("coverage").as_object());
    unite_by("cause", sum_["findings"].as_array(), json.at("findings").as_array(), {"times"});
    unite_by("message", sum_["violations"].as_array(), json.at("violations").as_array(), {});
    if (json.at("search") == "explore") {
      add_exploration(json);
    }
    if (json.contains("unverified")) {
      unite_by("scenario", sum_.emplace("unverified", array()).first->value().as_array(),
               json.at("unverified").as_array(), {});
    }
    if (json.contains("variants")) {
      unite_by("values", sum_.emplace("variants", array()).first->value().as_array(),
               json.at("variants").as_array(), {"schedules", "failing_schedules"});
    }
  }

  std::map<std::string, ShardSet> searches_;  // by identity
  object sum_{{"search", nullptr},     {"format", kSearchResultFormat},
              {"schedules", 0},        {"seconds", 0},
              {"violations", array()}, {"findings", array()},
              {"coverage", object()},  {"notes", array()}};
  std::map<std::string, std::string> injections_;  // as in Conclusion
  bool lacks_injections_ = false;
  std::size_t merged_count_ = 0;
  array lost_;
  array unfinished_;
  std::vector<std::string> problems_;
  bool has_failed_ = false;
  bool is_in_doubt_ = false;
};

}  // namespace

object merge_shards(std::span<const std::filesystem::path> files) {
  Merger merger;
  for (const std::filesystem::path& file : files) {
    merger.read(file);
  }
  return merger.merged();
}

}  // namespace pmusim
