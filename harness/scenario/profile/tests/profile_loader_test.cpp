#include "harness/scenario/profile/profile_loader.h"

#include <gtest/gtest.h>

#include <string>

#include "harness/support/files.h"

namespace pmusim {
namespace {

class ProfileLoader : public testing::Test {
 protected:
  model::Profile load(const std::string& text) const {
    return load_profile(parse_document(text, "s.yaml"), directory_.path());
  }
  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((directory_.path() / name).parent_path());
    write_file(directory_.path() / name, text);
  }
  void expect_error(const std::string& text, const std::string& part) const {
    try {
      load(text);
      ADD_FAILURE() << "accepted " << text;
    } catch (const InputError& error) {
      EXPECT_NE(std::string(error.what()).find(part), std::string::npos) << error.what();
    }
  }

 private:
  TemporaryDirectory directory_;
};

TEST_F(ProfileLoader, LoadsEveryBuiltInProfile) {
  ASSERT_GE(builtin_profiles().size(), 6U);
  for (const std::string& name : builtin_profiles()) {
    const model::Profile profile = load(name);
    EXPECT_EQ(profile.name, name);
    EXPECT_FALSE(profile.about.empty());
    EXPECT_TRUE(profile.generic_events[0] && profile.generic_events[1]) << name;
  }
}

TEST_F(ProfileLoader, TakesANameAsPeopleTypeIt) {
  for (const char* name : {"LunarLake", "Lunar Lake", "lunar-lake", "Intel Lunar Lake", "LNL"}) {
    EXPECT_EQ(load(name).name, "lunarlake") << name;
  }
  EXPECT_EQ(load("skylakex").name, "skylake-x");
  EXPECT_EQ(load("Ice Lake-SP").name, "icelake-x");
  EXPECT_EQ(load("amdzen5").name, "zen5");
  EXPECT_EQ(load("{base: Zen 4, max-cpus: 2}").about, load("zen4").about);
  write("Zen4", "base: haswell");
  EXPECT_EQ(load("Zen4").vendor, model::Vendor::intel);
}

TEST_F(ProfileLoader, TheUncoreMatchesWhatCpuidSays) {
  for (const char* name : {"zen4", "zen5"}) {
    const model::Profile profile = load(name);
    const model::UncoreShape& shape = profile.uncore;
    const std::uint32_t sizes = listed_cpuid(profile.core_types[0], 0x80000022)[1];
    EXPECT_EQ(shape.fabric_counters, (sizes >> 10) & 0x3f);
    EXPECT_EQ(shape.memory_controllers * shape.counters_per_controller, (sizes >> 16) & 0x3f);
  }
}

TEST_F(ProfileLoader, OverridesReachEveryCoreTypeUnlessTheyNameOne) {
  const model::Profile profile = load(
      "{base: lunarlake, microcode: 7, cpuid: {0x7.1: [1, 2, 3, 4]},"
      " core-types: {atom: {perf-capabilities: 0x74ff}}}");
  EXPECT_EQ(profile.microcode, 7U);
  for (const model::CoreType& type : profile.core_types) {
    EXPECT_EQ(listed_cpuid(type, 7, 1), (model::CpuidWords{1, 2, 3, 4}));
    EXPECT_EQ(listed_cpuid(type, 7, 0)[3], 0xfc1cc430);
    EXPECT_EQ(type.perf_capabilities, type.name == "atom" ? 0x74ffU : 0xaf6ffU);
  }
}

TEST_F(ProfileLoader, AFilesBaseIsRelativeToThatFile) {
  write("parts/next.yaml", "format: 1\nbase: first.yaml\nmax-cpus: 4\n");
  write("parts/first.yaml", "vendor: amd\ncounters: 0xf\ncpuid: {0: [1, 0, 0, 0]}\n");
  const model::Profile profile = load("parts/next.yaml");
  EXPECT_EQ(profile.name, "next");
  EXPECT_EQ(profile.vendor, model::Vendor::amd);
  EXPECT_EQ(profile.max_cpus, 4U);
}

TEST_F(ProfileLoader, ErrorsNameThePlaceAndTheNearestWord) {
  write("bad.yaml", "base: zen4\nmax-cpu: 4\n");
  write("loop.yaml", "base: loop.yaml\n");
  expect_error("lunarlak", "s.yaml:1:1: unknown CPU 'lunarlak'; did you mean 'lunarlake'?");
  expect_error("bad.yaml", "bad.yaml:2:1: unknown key 'max-cpu'; did you mean 'max-cpus'?");
  expect_error("none.yaml", "there is no profile file");
  expect_error("loop.yaml", "its own base");
  expect_error("[zen4]", "found a list");
  expect_error("{max-cpus: 2}", "'vendor' is missing");
  expect_error("{base: zen4, format: 2}", "format 1 only");
  expect_error("{base: zen4, vendor: intle}", "did you mean 'intel'");
  expect_error("{base: zen4, events: {cycle: 1}}", "did you mean 'cycles'");
  expect_error("{base: lunarlake, core-types: {atomm: {}}}", "did you mean 'atom'");
  expect_error("{base: zen4, cpuid: {1: [1, 2]}}", "four numbers");
  expect_error("{base: zen4, cpuid: {1: [2^32, 0, 0, 0]}}", "out of range");
}

TEST_F(ProfileLoader, RefusesWhatTheModelCannotBuild) {
  expect_error("{base: zen4, max-cpus: 257}", "expected 1 to 256");
  expect_error("{base: zen4, threads-per-l3: 3}", "multiple of threads-per-core");
  expect_error("{base: zen4, counters: 0xff}", "within 0x3f");
  expect_error("{base: zen4, uncore: {memory-controllers: 17}}", "more than 64 counters");
  expect_error("{base: zen4, storage: {MORE: {at: 0x5000, count: 100}}}", "more than 128");
  expect_error("{base: skylake-x, counters: 0xffff}", "counters must lie within");
  expect_error("{base: skylake-x, counters: 0xf_0000000f}", "every fixed counter");
  expect_error("{base: skylake-x, pebs-counters: 0xff}", "within counters");
  expect_error("{base: skylake-x, perf-capabilities: 0xf00}", "PEBS format");
  expect_error("{base: icelake-x, topdown-metrics: 5}", "0, 4 or 8");
  expect_error("{base: icelake-x, topdown-metrics: 0}", "bit 15");
  expect_error("{base: haswell, topdown-metrics: 4}", "fixed counter 3");
  expect_error("{base: zen4, cpuid: {0xf.1: [0, 64, 4096, 7]}}", "more than 4096 RMIDs");
  expect_error("{base: skylake-x, cpuid: {0xa: [0x07280404, 0, 0, 0]}}", "48-bit");
  expect_error("{base: skylake-x, uncore: {l3-counters: 1}}", "AMD only");
}

TEST(SetChoice, TakesEveryListedValueAndReadsItBack) {
  for (const model::Choice& choice : model::all_choices()) {
    model::Choices choices;
    const Text name{std::string(choice.name)};
    for (const std::string& word : choice.words) {
      set_choice(choices, {name, {word}});
      EXPECT_EQ(choice.text(choices), word);
    }
    set_choice(choices, {name, {choice.default_text()}});
    EXPECT_TRUE(choices == model::Choices{}) << choice.name;
  }
}

TEST(SetChoice, ConvertsDurationsAtTheChosenFrequency) {
  model::Choices choices;
  set_choice(choices, {{"frequency"}, {"2GHz"}});
  set_choice(choices, {{"pmi-skid"}, {"20us"}});
  EXPECT_EQ(choices.pmi_skid, 40'000U);
}

TEST(SetChoice, RefusesBadNamesAndValues) {
  model::Choices choices;
  EXPECT_THROW(set_choice(choices, {{"pmi-skit"}, {"1"}}), InputError);
  EXPECT_THROW(set_choice(choices, {{"masked-pmi"}, {"hold"}}), InputError);
  EXPECT_THROW(set_choice(choices, {{"frequency"}, {"0"}}), InputError);
  EXPECT_THROW(set_choice(choices, {{"pmi-skid"}, {"2^60"}}), InputError);
}

TEST(SetChoice, TheManualListsEveryChoiceWithItsDefault) {
  const std::string manual = read_file(PMUSIM_SOURCE_DIR "/docs/model.md");
  for (const model::Choice& choice : model::all_choices()) {
    const std::string row =
        "| `" + std::string(choice.name) + "` | `" + choice.default_text() + "`";
    EXPECT_NE(manual.find(row), std::string::npos) << row;
  }
}

}  // namespace
}  // namespace pmusim
