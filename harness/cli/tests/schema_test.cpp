#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

class SchemaCommand : public ProgramTest {
 protected:
  // As an editor does it: with a YAML parser and a validator that are not ours.
  Words invalid_among(const Words& files) const {
    Command convert{.arguments = {"yq", "--compact-output", "."}, .directory = path_of("")};
    convert.arguments.insert(convert.arguments.end(), files.begin(), files.end());
    const CommandResult converted = run_command(convert);
    const Words instances = lines_in(converted.output);
    EXPECT_EQ(instances.size(), files.size()) << converted.errors;
    Command validate{.arguments = {"jsonschema", "--output=pretty", write("schema.json", schema_)},
                     .directory = path_of("")};
    for (std::size_t i = 0; i < instances.size(); ++i) {
      validate.arguments.push_back("--instance=" + write(std::to_string(i), instances[i]));
    }
    const std::string said = run_command(validate).output;
    Words invalid;
    for (std::size_t i = 0; i < instances.size(); ++i) {
      if (said.find(fmt::format("[SUCCESS]===({})", i)) == std::string::npos) {
        invalid.push_back(files[i]);
      }
    }
    return invalid;
  }

  // Each is named after its text, for the sake of a failure's message.
  Words scenarios_with(const Words& texts) const {
    Words files;
    for (std::string text : texts) {
      const auto unless_given = [&](const std::string& key, const std::string& value) {
        return text.starts_with(key) ? "" : key + value + '\n';
      };
      const std::string whole = text + '\n' + unless_given("cpu: ", "skylake-x") +
                                unless_given("events: ", "{A: cycles}") +
                                unless_given("steps: ", "[]");
      std::replace(text.begin(), text.end(), '/', '|');
      files.push_back(write(text, whole));
    }
    return files;
  }

  const std::string schema_ = pmusim({"schema"}).output;
};

TEST_F(SchemaCommand, TheLibraryAndTheTemplatesAreValid) {
  Words files;
  for (const auto& file : fs::recursive_directory_iterator(PMUSIM_SOURCE_DIR "/scenarios")) {
    if (file.path().extension() == ".yaml") {
      files.push_back(file.path());
    }
  }
  EXPECT_GT(files.size(), 100);
  for (const std::string name : {"read", "pebs", "smp"}) {
    files.push_back(write(name, pmusim({"new", "--template", name}).output));
  }
  EXPECT_THAT(invalid_among(files), IsEmpty());
}

TEST_F(SchemaCommand, ItTakesTheRarerSpellingsThatTheProgramTakes) {
  const Words files = scenarios_with({
      "events: {A: {event: cycles, period: 1e6, sample: [IP, Time], attr: {pinned: true}}}",
      "steps: [{ioctl: {A: perf_event_ioc_pause-output, arg: 1}, returns: -einval}]",
      "steps: [{read: A, during: {at: {line: 'core.c:12', hit: 2}, do: {overflow: A}}}]",
      "steps: [{run: {cycles: 1.5us, rates: {A: 1/3}}}, {set: {hardware.pmi-skid: 2^4}}]",
      "cpu: {base: lunarlake, core-types: {atom: {counters: 0x77_000000ff}}}",
      "explore: {hardware: {pmi-skid: [0, 1us], masked-pmi: all}, hits: all, time: 10m}",
      "cases: [{fails: [], seen-on: 7.4.0-rc1}, {fails: [exact, no-lost]}]",
      "schedule: {image: abc, points: [3, none], switches: [{cpu: 0, point: 1, to: 0}]}",
  });
  EXPECT_THAT(invalid_among(files), IsEmpty());
}

TEST_F(SchemaCommand, WhatItRefusesTheProgramRefusesToo) {
  const Words files = scenarios_with({
      "evnets: {}",
      "cpu: skylake",
      "cpu: {base: zen4, countres: 3}",
      "cpus: 300",
      "fails: exat",
      "fails: [exact, exact]",
      "seen-on: 7.3",
      "needs: [pebs-snapshots]",
      "hardware: {pmi-skit: 1}",
      "hardware: {masked-pmi: hold}",
      "events: {A: {period: 5}}",
      "events: {A: {event: cycles, period: 5, freq: 5}}",
      "events: {A: {event: cycles, period: many}}",
      "events: {A: {event: cpu/event=1,umask=2/}}",
      "events: {A: {event: cycles, sample: [pid]}}",
      "events: {A: {event: cycles, attr: {precise: 1}}}",
      "steps: {read: A}",
      "steps: [{raed: A}]",
      "steps: [{read: A, close: A}]",
      "steps: [{cpu: 0}]",
      "steps: [{count: {A: -1}}]",
      "steps: [{ioctl: {A: REFRSH}}]",
      "steps: [{read: A, returns: EINVALID}]",
      "steps: [{set: {pmi-skid: 1}}]",
      "steps: [{repeat: {times: 2, steps: [{pmi: held}]}}]",
      "steps: [{read: A, during: [{at: anywere, do: []}]}]",
      "steps: [{read: A, during: [{at: {in: f}, do: []}]}]",
      "steps: [{read: A, during: [{at: {in: f, before: wrmsr}, do: []}]}]",
      "explore: {hits: first}",
      "schedule: {points: [1]}",
      "cases: [{cases: []}]",
  });
  EXPECT_EQ(invalid_among(files), files);
  for (const std::string& file : files) {
    EXPECT_THAT(pmusim({"run", file}), ExitsWith(2)) << file;
  }
}

// The program lists the keys of a map when it meets one that is like none of them.
TEST_F(SchemaCommand, ItHasTheKeysThatTheProgramReads) {
  const std::pair<std::string, std::string> maps[] = {
      {"", "zzzzzz: 1"},
      {"/definitions/event/then", "events: {A: {zzzzzz: 1}}"},
      {"/definitions/injection", "steps: [{read: A, during: {zzzzzz: 1}}]"},
      {"/definitions/anchor/then", "steps: [{read: A, during: {at: {zzzzzz: 1}}}]"},
      {"/definitions/explore", "explore: {zzzzzz: 1}"},
      {"/definitions/schedule", "schedule: {zzzzzz: 1}"},
      {"/definitions/profile", "cpu: {base: zen4, zzzzzz: 1}"}};
  const json::value schema = json::parse(schema_);
  for (const auto& [pointer, text] : maps) {
    const std::string errors = pmusim({"run", scenarios_with({text}).front()}).errors;
    Words read;
    const std::string listed = errors.substr(errors.rfind(':') + 1);
    for (const std::string_view key : split(listed, ',')) {
      read.emplace_back(trimmed(key));
    }
    Words described;
    for (const auto& entry : schema.at_pointer(pointer + "/properties").as_object()) {
      described.emplace_back(entry.key());
    }
    EXPECT_THAT(described, testing::UnorderedElementsAreArray(read)) << text;
  }
}

TEST_F(SchemaCommand, EveryStepOfTheProgramIsDescribed) {
  const json::value step = json::parse(schema_).at_pointer("/definitions/step");
  EXPECT_GT(step.at("oneOf").as_array().size(), 30);
  for (const json::value& action : step.at("oneOf").as_array()) {
    EXPECT_THAT(text_at(step, "/properties/" + text_at(action, "/required/0") + "/description"),
                Not(IsEmpty()));
  }
}

}  // namespace
}  // namespace pmusim
