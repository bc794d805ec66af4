#include "harness/search/explore/progress.h"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "harness/report/json_line.h"
#include "harness/support/files.h"

namespace pmusim {
namespace {

namespace json = boost::json;

constexpr int kProgressFormat = 1;

json::value schedule_json(const std::optional<Schedule>& schedule) {
  if (!schedule) {
    return nullptr;
  }
  json::array handovers;
  for (const auto& [cpu, point, to] : schedule->handovers) {
    handovers.push_back(json::array{cpu, point, to});
  }
  return json::array{json::value_from(schedule->points), std::move(handovers)};
}

std::optional<Schedule> schedule_from(const json::value& value) {
  if (value.is_null()) {
    return std::nullopt;
  }
  Schedule schedule{json::value_to<std::vector<std::uint64_t>>(value.at(0))};
  for (const json::value& handover : value.at(1).as_array()) {
    schedule.handovers.push_back({handover.at(0).to_number<unsigned>(),
                                  handover.at(1).to_number<std::uint64_t>(),
                                  handover.at(2).to_number<unsigned>()});
  }
  return schedule;
}

Progress progress_from(const json::value& saved) {
  Progress progress{.units = saved.at("units").to_number<std::uint64_t>(),
                    .blocks = json::value_to<std::set<coverage::Block>>(saved.at("blocks")),
                    .seconds = saved.at("seconds").to_number<double>()};
  for (const json::value& entry : saved.at("tallies").as_array()) {
    progress.add(entry.at(0).to_number<std::size_t>(), tally_from(entry.at(1)));
  }
  return progress;
}

}  // namespace

void Progress::add(std::size_t variant, const Tally& tally) {
  tallies[variant].add(tally);
  schedules += tally.schedules;
  failing += tally.failing;
  idle += tally.idle;
}

json::value tally_json(const Tally& tally) {
  json::array sightings;
  for (const auto& [check, event, schedule] : tally.sightings) {
    sightings.push_back(json::array{check_name(check), event ? json::value(*event) : json::value(),
                                    schedule_json(schedule)});
  }
  json::object remarks;
  for (const Remark& remark : tally.remarks) {
    remarks[remark.text] = remark.times;
  }
  json::array why_idle;
  for (const auto& [id, why] : tally.effects.why_idle) {
    why_idle.push_back(json::array{id, why});
  }
  return json::object{{"schedules", tally.schedules},
                      {"failing", tally.failing},
                      {"idle", tally.idle},
                      {"unreached", tally.unreached},
                      {"sightings", std::move(sightings)},
                      {"first", schedule_json(tally.first)},
                      {"inconclusive", schedule_json(tally.first_inconclusive)},
                      {"remarks", std::move(remarks)},
                      {"acted", json::value_from(tally.effects.acted)},
                      {"why_idle", std::move(why_idle)}};
}

Tally tally_from(const json::value& json) {
  Tally tally{.schedules = json.at("schedules").to_number<std::uint64_t>(),
              .failing = json.at("failing").to_number<std::uint64_t>(),
              .idle = json.at("idle").to_number<std::uint64_t>(),
              .unreached = json.at("unreached").to_number<std::uint64_t>(),
              .first = schedule_from(json.at("first")),
              .first_inconclusive = schedule_from(json.at("inconclusive"))};
  for (const json::value& sighting : json.at("sightings").as_array()) {
    const json::value& event = sighting.at(1);
    tally.sightings.push_back(
        {find_check(sighting.at(0).as_string()).value(),
         event.is_null() ? std::nullopt : std::optional(event.to_number<record::Event>()),
         schedule_from(sighting.at(2)).value()});
  }
  for (const auto& remark : json.at("remarks").as_object()) {
    tally.remarks.push_back({remark.key(), remark.value().to_number<std::uint64_t>()});
  }
  // The first release did not record effects.
  if (json.as_object().contains("acted")) {
    tally.effects.acted = json::value_to<std::set<unsigned>>(json.at("acted"));
    for (const json::value& entry : json.at("why_idle").as_array()) {
      tally.effects.why_idle[entry.at(0).to_number<unsigned>()] = entry.at(1).as_string();
    }
  }
  return tally;
}

void save_progress(const std::filesystem::path& file, const std::string& identity,
                   const Progress& progress) {
  json::array tallies;
  for (const auto& [variant, tally] : progress.tallies) {
    tallies.push_back(json::array{variant, tally_json(tally)});
  }
  const json::object saved{{"state", "explore"},
                           {"format", kProgressFormat},
                           {"identity", identity},
                           {"units", progress.units},
                           {"seconds", progress.seconds},
                           {"tallies", std::move(tallies)},
                           {"blocks", json::value_from(progress.blocks)}};
  write_file(file, json_line(saved));
}

Progress load_progress(const std::filesystem::path& file, const std::string& identity) {
  const std::string text = read_file(file);
  try {
    const json::value saved = json::parse(text);
    if (saved.at("format") == kProgressFormat && saved.at("identity").as_string() == identity) {
      return progress_from(saved);
    }
  } catch (const std::exception&) {
    throw InputError({file.string()}, "this is not a state file of `pmusim explore`");
  }
  throw InputError({file.string()},
                   "this is the state of another search: the scenario, the driver, the bounds, the "
                   "shard or pmusim itself differs");
}

}  // namespace pmusim
