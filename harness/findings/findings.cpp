#include "harness/findings/findings.h"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "harness/support/document.h"
#include "harness/support/embedded_file.h"
#include "harness/support/kernel_version.h"
#include "harness/support/strings.h"

namespace pmusim {
std::span<const EmbeddedFile> finding_files();
}

namespace pmusim::findings {
namespace {

using Words = std::vector<std::string>;

// Each is in rank order.
const Words kHarms = {"memory-safety", "hang-or-warning", "wrong-count", "lost-sample", "cosmetic"};
const Words kReaches = {"calls", "race", "late-pmi", "hardware"};
const Words kStatuses = {"real", "hardware", "intended", "cannot-happen"};

std::map<std::string, std::string_view> files_ending(std::string_view extension) {
  std::map<std::string, std::string_view> files;
  for (const EmbeddedFile& file : finding_files()) {
    if (file.name.ends_with(extension)) {
      files.emplace(std::filesystem::path(file.name).stem(), file.text);
    }
  }
  return files;
}

std::string text_at(const Node& map, std::string_view key) {
  return std::string(trimmed(map.require(key).scalar(key)));
}

std::string optional_text_at(const Node& map, std::string_view key) {
  return map.find(key) == nullptr ? "" : text_at(map, key);
}

std::string word_at(const Node& map, std::string_view key, const Words& valid) {
  std::string word = text_at(map, key);
  if (std::ranges::count(valid, word) == 0) {
    throw InputError(map.require(key).place, unknown_word(key, word, valid));
  }
  return word;
}

bool is_true_at(const Node& map, std::string_view key) {
  return map.find(key) != nullptr && word_at(map, key, {"true", "false"}) == "true";
}

Words words_at(const Node& map, std::string_view key) {
  Words words;
  if (const Node* list = map.find(key)) {
    for (const Node& item : list->list(key).items) {
      words.emplace_back(trimmed(item.scalar(key)));
    }
  }
  return words;
}

}  // namespace

RootCause read_root_cause(std::string_view text, const std::string& file) {
  const Node root = parse_document(text, file);
  root.map("a cause").allow_only({"title", "harm", "reach", "privileged", "status", "summary",
                                  "processors", "assumes", "source", "kernels", "fixed-in",
                                  "reported", "seen-on-a-real-kernel", "routes", "fix"});
  RootCause cause{.name = std::filesystem::path(file).stem(),
                  .title = text_at(root, "title"),
                  .harm = word_at(root, "harm", kHarms),
                  .reach = word_at(root, "reach", kReaches),
                  .is_privileged = is_true_at(root, "privileged"),
                  .status = word_at(root, "status", kStatuses),
                  .summary = text_at(root, "summary"),
                  .processors = text_at(root, "processors"),
                  .assumes = words_at(root, "assumes"),
                  .source = optional_text_at(root, "source"),
                  .fixed_in = optional_text_at(root, "fixed-in"),
                  .reported = words_at(root, "reported"),
                  .is_seen_on_a_real_kernel = is_true_at(root, "seen-on-a-real-kernel"),
                  .routes = words_at(root, "routes")};
  if (const Node* kernels = root.find("kernels")) {
    for (const Node& key : kernels->map("'kernels'").keys) {
      std::optional<bool>& has_it = cause.kernels[key.text];
      if (kernels->require(key.text).kind != Node::Kind::null) {
        has_it = is_true_at(*kernels, key.text);
      }
    }
  }
  if (const Node* fix = root.find("fix")) {
    cause.fix_subject = text_at(fix->map("'fix'"), "subject");
    cause.fix_message = text_at(*fix, "message");
  }
  return cause;
}

bool RootCause::is_fixed_in(std::string_view release) const {
  const std::optional<KernelVersion> first = parse_kernel_version(fixed_in);
  const std::optional<KernelVersion> asked = parse_kernel_version(release);
  return first && asked &&
         std::tie(asked->version, asked->patchlevel, asked->sublevel) >=
             std::tie(first->version, first->patchlevel, first->sublevel);
}

bool ranks_before(const RootCause& one, const RootCause& other) {
  const auto rank = [](const RootCause& cause) {
    return std::tuple(!cause.fixed_in.empty(), std::ranges::find(kStatuses, cause.status),
                      std::ranges::find(kHarms, cause.harm), cause.is_privileged,
                      std::ranges::find(kReaches, cause.reach), !cause.is_seen_on_a_real_kernel,
                      cause.reported.empty(), cause.assumes.size(), cause.name);
  };
  return rank(one) < rank(other);
}

const std::vector<RootCause>& root_causes() {
  static const std::vector<RootCause> ranked = [] {
    std::vector<RootCause> causes;
    for (const auto& [name, text] : files_ending(".cause")) {
      causes.push_back(read_root_cause(text, name + ".cause"));
    }
    std::ranges::sort(causes, ranks_before);
    return causes;
  }();
  return ranked;
}

const std::map<std::string, std::string_view>& fix_rules() {
  static const auto rules = [] {
    auto by_cause = files_ending(".cocci");
    for (const auto& [name, text] : files_ending(".cause")) {
      // Every command asks for this as it starts, and few causes name a rule.
      if (text.find("rule:") == std::string_view::npos) {
        continue;
      }
      const Node cause = parse_document(text, name + ".cause");
      if (const Node* fix = cause.find("fix"); fix != nullptr && fix->find("rule") != nullptr) {
        const std::string file = text_at(*fix, "rule");
        by_cause[name] = by_cause.at(file);
        by_cause.erase(file);
      }
    }
    return by_cause;
  }();
  return rules;
}

const std::map<std::string, std::string_view>& route_scenarios() {
  static const auto scenarios = files_ending(".yaml");
  return scenarios;
}

}  // namespace pmusim::findings
