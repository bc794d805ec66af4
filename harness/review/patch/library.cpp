#include "harness/review/patch/library.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "harness/run/scenario_paths.h"
#include "harness/scenario/profile/profile_loader.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/search/shrink/nodes.h"
#include "harness/support/embedded_file.h"

namespace pmusim {
std::span<const EmbeddedFile> library_files();
}

namespace pmusim::review {
namespace {

namespace fs = std::filesystem;

// A scenario, or one of its cases, as it is written.
struct Written {
  std::string name;
  Node document;
  Scenario scenario;
};

// To the scenario that uses it, a missing sysfs file is bad input and no failure. So this gives one
// that only expects those files to be there.
std::optional<Written> files_used_by(const Written& user) {
  using namespace shrinking;
  Node files{.kind = Node::Kind::map};
  for (const Node& step : user.document.find("steps")->items) {
    for (const char* action : {"expect", "set"}) {
      const Node* used = step.find(action);
      for (std::size_t index = 0; used != nullptr && index < used->keys.size(); ++index) {
        if (const std::string& key = used->keys[index].text;
            key.starts_with("sysfs.") && used->items[index].text != "absent") {
          put(files, key, scalar_node("present"));
        }
      }
    }
  }
  if (files.keys.empty()) {
    return std::nullopt;
  }
  Node document = user.document;
  put(document, "steps", list_node({map_node("expect", std::move(files))}));
  return Written{user.name + ", its files", std::move(document), user.scenario};
}

std::vector<Written> variants_of(Node document, const std::string& name, const fs::path& file) {
  const Node* listed = document.map("a scenario").find("cases");
  const std::vector<Node> cases = listed == nullptr ? std::vector<Node>() : listed->items;
  shrinking::erase_key(document, "cases");
  std::vector<Written> variants = {{name, document, read_scenario(document, file)}};
  for (const Node& overrides : cases) {
    const Node whole = with_overrides(document, overrides.map("a case"));
    variants.push_back(
        {fmt::format("{} case {}", name, variants.size()), whole, read_scenario(whole, file)});
  }
  for (std::size_t index = 0; index <= cases.size(); ++index) {
    if (std::optional<Written> files = files_used_by(variants[index])) {
      variants.push_back(std::move(*files));
    }
  }
  return variants;
}

LibraryScenario entry_for(Written written) {
  const Scenario& scenario = written.scenario;
  for (const char* key :
       {"about", "kernel", "patch", "with-fixes", "fails", "seen-on", "golden", "explore"}) {
    shrinking::erase_key(written.document, key);
  }
  const Node* base = scenario.cpu.kind == Node::Kind::map ? scenario.cpu.find("base") : nullptr;
  return {.name = written.name,
          .run = {one_line(written.document), scenario.file},
          .cpu = canonical_cpu((base != nullptr ? *base : scenario.cpu).text,
                               scenario.file.parent_path()),
          .cpu_count = scenario.cpu_count,
          .is_resctrl = scenario.driver.text == "resctrl",
          .has_injection = std::ranges::any_of(
              scenario.steps, [](const Step& step) { return !step.during.empty(); })};
}

Library users_scenarios(const std::vector<fs::path>& paths) {
  Library library;
  for (const ScenarioPath& file : find_scenarios({paths.begin(), paths.end()})) {
    if (file.error) {
      file.error->raise();
    }
    load_scenario(file.path);  // for its errors, which name the case
    for (Written& written :
         variants_of(load_document(file.path), file.path, fs::absolute(file.path))) {
      if (written.scenario.uses_kernel()) {
        library.push_back(entry_for(std::move(written)));
      }
    }
  }
  return library;
}

// Those that were written to catch an undone fix come first, the shortest first, as they show a bug
// most plainly.
Library built_in_scenarios() {
  Library guards;
  Library others;
  for (const EmbeddedFile& file : library_files()) {
    const std::string name = fmt::format("scenarios/{}", file.name);
    std::vector<Written> variants = variants_of(parse_document(file.text, name), name, {});
    const bool is_guard = std::ranges::any_of(variants, [](const Written& written) {
      return written.scenario.fails && !written.scenario.seen_on &&
             !written.scenario.patches.empty();
    });
    for (Written& written : variants) {
      const Scenario& scenario = written.scenario;
      // One that fails on every kernel is there to show that a check fires.
      if (scenario.uses_kernel() &&
          (!scenario.fails || scenario.seen_on || !scenario.patches.empty())) {
        const bool is_finding = scenario.seen_on.has_value();
        LibraryScenario& entry =
            (is_guard ? guards : others).emplace_back(entry_for(std::move(written)));
        entry.ignores_expect = is_finding || file.name.starts_with("allowances/");
        entry.passes_on_release = !is_finding;
      }
    }
  }
  std::ranges::stable_sort(guards, {},
                           [](const LibraryScenario& each) { return each.run.yaml.size(); });
  guards.insert(guards.end(), others.begin(), others.end());
  std::erase_if(guards, [](const LibraryScenario& each) { return each.cpu.starts_with('/'); });
  return guards;
}

}  // namespace

std::string canonical_cpu(const std::string& name, const fs::path& relative_to) {
  const std::optional<std::string> built_in = builtin_profile_for(name, relative_to);
  return built_in ? *built_in
                  : fs::weakly_canonical(fs::current_path() / relative_to / name).string();
}

Library load_library(const std::vector<fs::path>& own, const std::vector<std::string>& cpus) {
  Library library = users_scenarios(own);
  std::ranges::move(built_in_scenarios(), std::back_inserter(library));
  std::set<std::pair<std::string, std::string>> seen;
  std::erase_if(library, [&](const LibraryScenario& each) {
    return (!cpus.empty() && std::ranges::count(cpus, each.cpu) == 0) ||
           !seen.emplace(each.run.yaml, each.cpu).second;
  });
  return library;
}

LibraryScenario scenario_of_failure(const std::string& name, const std::string& yaml) {
  return entry_for(variants_of(parse_document(yaml, name), name, {}).front());
}

}  // namespace pmusim::review
