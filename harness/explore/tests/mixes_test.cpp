#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>

#include "harness/explore/tests/batch.h"
#include "harness/explore/tests/findings.h"
#include "harness/explore/tests/mix.h"
#include "harness/support/number.h"

namespace pmusim::mixes {
namespace {

constexpr std::uint64_t kUsualMixes = 60;
constexpr std::uint64_t kMixesInBatch = 500;

std::uint64_t setting(const char* name, std::uint64_t usual) {
  const char* text = std::getenv(name);
  return text == nullptr ? usual : parse_number(text, Place{name});
}

std::vector<Mix> make_mixes(const Processor& processor, std::uint64_t first, std::uint64_t end) {
  std::vector<Mix> batch;
  for (std::uint64_t seed = first; seed < end; ++seed) {
    batch.push_back(make_mix(processor, seed));
  }
  return batch;
}

// Only the first violation is traced, because a count that has gone wrong stays wrong.
void expect_traced(const Mix& mix, const Result& result, std::map<std::string_view, int>& tally) {
  if (result.failures.empty()) {
    ADD_FAILURE() << fmt::format("seed {}: {}: {}\n{}", mix.seed, result.verdict, result.reason,
                                 scenario_text(mix));
    return;
  }
  const Failure& first = result.failures.front();
  const std::optional<std::string_view> finding = finding_behind(mix, first);
  if (!finding) {
    ADD_FAILURE() << fmt::format("seed {}: no finding explains {}: {}, in step {}\n{}", mix.seed,
                                 first.check, first.message, first.step, scenario_text(mix));
    return;
  }
  ++tally[*finding];
  EXPECT_TRUE(std::filesystem::exists(
      fmt::format("{}/scenarios/findings/{}.yaml", PMUSIM_SOURCE_DIR, *finding)))
      << *finding;
}

std::uint64_t samples_of(const Mix& mix, const Result& result, MixEvent::Kind kind) {
  std::uint64_t samples = 0;
  for (std::size_t event = 0; event < mix.events.size(); ++event) {
    samples += mix.events[event].kind == kind ? result.events.at(event).samples : 0;
  }
  return samples;
}

// Events that count the same in the same place, undisturbed, differ only if they took turns.
bool took_turns(const Mix& mix, const Result& result) {
  std::map<std::string, std::uint64_t> truths;
  for (std::size_t index = 0; index < mix.events.size(); ++index) {
    const MixEvent& event = mix.events[index];
    const bool is_disturbed = std::ranges::any_of(mix.steps, [&](const MixStep& step) {
      return step.event == index && (step.action == "disable" || step.action == "reset");
    });
    const bool may_be_throttled = std::ranges::any_of(mix.events, [&](const MixEvent& member) {
      return member.leader == index && member.is_sampling();
    });
    if (event.modifiers == "u" && event.leader == index && !is_disturbed && !may_be_throttled) {
      const std::uint64_t truth = result.events.at(index).truth;
      const std::string key = event.name + event.binding + event.core_type;
      if (truths.emplace(key, truth).first->second != truth) {
        return true;
      }
    }
  }
  return false;
}

// The mix, but expecting after each of its steps that nothing is throttled.
Mix with_throttle_probes(const Mix& mix) {
  std::vector<std::string> keys;
  keys.reserve(mix.events.size());
  for (std::size_t event = 0; event < mix.events.size(); ++event) {
    keys.push_back(fmt::format("E{}.throttled: false", event));
  }
  Mix probed = mix;
  probed.steps.clear();
  for (const MixStep& step : mix.steps) {
    probed.steps.push_back(step);
    probed.steps.push_back({.text = fmt::format("expect: {{{}}}", fmt::join(keys, ", "))});
  }
  return probed;
}

bool tripped_a_probe(const Result& result) {
  return std::ranges::any_of(result.failures, [](const Failure& failure) {
    return failure.check == "expect" && failure.message.find(".throttled") != std::string::npos;
  });
}

class RandomMixes : public testing::TestWithParam<Processor> {};

TEST_P(RandomMixes, PassOrFailForAKnownFinding) {
  const std::uint64_t first = setting("PMUSIM_FIRST_MIX", 0);
  const std::uint64_t mixes = std::max(kUsualMixes, setting("PMUSIM_MIXES", 0));
  std::map<std::string_view, int> tally;
  std::uint64_t passed = 0;
  std::uint64_t sampled = 0;
  std::uint64_t recorded = 0;
  std::uint64_t multiplexed = 0;
  for (std::uint64_t done = 0; done < mixes; done += kMixesInBatch) {
    const std::vector<Mix> batch =
        make_mixes(GetParam(), first + done, first + std::min(mixes, done + kMixesInBatch));
    const std::vector<Result> results = run_batch(batch);
    for (std::size_t index = 0; index < batch.size(); ++index) {
      const Mix& mix = batch[index];
      const Result& result = results[index];
      if (result.verdict != "pass") {
        expect_traced(mix, result, tally);
        continue;
      }
      ++passed;
      sampled += samples_of(mix, result, MixEvent::Kind::plain) > 0 ? 1 : 0;
      recorded += samples_of(mix, result, MixEvent::Kind::pebs) > 0 ? 1 : 0;
      multiplexed += took_turns(mix, result) ? 1 : 0;
    }
  }
  RecordProperty("passed", std::to_string(passed));
  for (const auto& [finding, failures] : tally) {
    RecordProperty(std::string(finding), failures);
  }
  EXPECT_GE(passed, mixes * 8 / 10);
  EXPECT_GE(sampled, mixes / 5);
  EXPECT_GE(recorded, GetParam().has_pebs ? mixes / 10 : 0);
  EXPECT_GE(multiplexed, mixes / 20);
}

TEST_P(RandomMixes, IncludeThrottling) {
  std::vector<Mix> probed;
  for (const Mix& mix : make_mixes(GetParam(), 0, kUsualMixes)) {
    if (mix.max_sample_rate != 0) {
      probed.push_back(with_throttle_probes(mix));
    }
  }
  EXPECT_TRUE(std::ranges::any_of(run_batch(probed), tripped_a_probe));
}

std::string test_name(const testing::TestParamInfo<Processor>& info) {
  const Processor& processor = info.param;
  std::string name =
      processor.profile + (processor.core_type.empty() ? "" : "_") + processor.core_type;
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Each, RandomMixes, testing::ValuesIn(all_processors()), test_name);

}  // namespace
}  // namespace pmusim::mixes
