#include "harness/review/outputs/reproducer_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "harness/kernels/patches/patch.h"
#include "harness/kernels/patches/series.h"
#include "harness/report/prose.h"
#include "harness/run/caught_error.h"
#include "harness/search/results/fresh_file.h"
#include "harness/search/shrink/nodes.h"
#include "harness/search/shrink/scenario_text.h"
#include "harness/support/files.h"
#include "harness/support/strings.h"

namespace pmusim::review {
namespace {

namespace fs = std::filesystem;

std::string opening_comment(std::string_view scenario) {
  std::string comment;
  while (scenario.starts_with('#')) {
    comment.append(take_line(scenario)).append("\n");
  }
  return comment;
}

std::string as_mbox(const kernels::PatchSeries& series) {
  std::string mbox;
  std::size_t number = 0;
  for (const kernels::SeriesPatch& patch : series.patches) {
    mbox += fmt::format("From pmusim Thu Jan  1 00:00:00 1970\nSubject: [PATCH {}/{}] {}\n\n---\n",
                        ++number, series.patches.size(), printable(patch.subject));
    for (const kernels::Excerpt& diff : patch.diffs) {
      mbox += diff.text;
    }
    mbox += '\n';
  }
  return mbox;
}

// The bytes of one file that makes the same changes as the patch, if there can be one.
std::optional<std::string> as_one_file(const fs::path& patch) {
  std::optional<std::string> bytes;
  error_from([&] {
    if (kernels::is_rule(patch)) {
      bytes = kernels::read_patch_file(patch).text;
      return;
    }
    const TemporaryDirectory scratch;
    const std::string mbox = as_mbox(kernels::read_series(patch));
    write_file(scratch.path() / "copy", mbox);
    if (kernels::load_patch(scratch.path() / "copy", {}).text ==
        kernels::load_patch(patch, {}).text) {
      bytes = mbox;
    }
  });
  return bytes;
}

// YAML reads a line break inside brackets, in a quoted text or after a key as a space.
std::string folded(std::string_view line) {
  const std::string indent(std::min(line.find_first_not_of(" -"), kColumns / 2) + 2, ' ');
  std::string text;
  std::string rest(line);
  while (width_of(rest) > kColumns) {
    std::size_t cut = rest.rfind(", ", kColumns - 1);
    if (cut == std::string::npos || cut < indent.size()) {
      cut = rest.rfind(": ", kColumns - 1);
    }
    if (cut != std::string::npos && cut >= indent.size()) {
      text.append(rest, 0, cut + 1).append("\n");
      rest.replace(0, cut + 2, indent);
      continue;
    }
    // Only a quoted text is this long, such as an event's, and there a backslash joins lines.
    const std::size_t comma = rest.rfind(',', kColumns - 2);
    cut = comma != std::string::npos && comma > indent.size() ? comma + 1 : kColumns - 1;
    text.append(rest, 0, cut).append("\\\n");
    rest.replace(0, cut, indent);
  }
  return text + rest + '\n';
}

bool reads_as(const std::string& text, const Node& document) {
  bool is_same = false;
  error_from([&] { is_same = one_line(parse_document(text, "")) == one_line(document); });
  return is_same;
}

}  // namespace

std::string with_patches_copied(const std::string& scenario, const fs::path& folder,
                                const std::string& stem) {
  Node document = parse_document(scenario, stem);
  Node* patches = shrinking::value_at(document, "patch");
  if (patches == nullptr) {
    return scenario;
  }
  for (Node& patch : patches->items) {
    const fs::path original = patch.text;
    const fs::path wanted =
        kernels::is_rule(original) ? original.filename().string() : stem + ".mbox";
    const auto name = [&](unsigned number) {
      return number == 1 ? wanted.string()
                         : fmt::format("{}-{}{}", wanted.stem().string(), number,
                                       wanted.extension().string());
    };
    if (const std::optional<std::string> bytes = as_one_file(original)) {
      patch.text = write_fresh_file(folder, name, *bytes).filename();
    }
  }
  return opening_comment(scenario) + scenario_text(document);
}

std::string scenario_for_mail(const std::string& scenario) {
  Node document = parse_document(scenario, "the shrunk scenario");
  for (const char* key : {"about", "kernel", "patch"}) {
    shrinking::erase_key(document, key);
  }
  Node* cpu = shrinking::value_at(document, "cpu");
  cpu = cpu != nullptr && cpu->kind == Node::Kind::map ? shrinking::value_at(*cpu, "base") : cpu;
  if (cpu != nullptr && cpu->text.starts_with('/')) {
    cpu->text = "./" + fs::path(cpu->text).filename().string();
  }
  std::string comment;
  for (std::string_view rest = scenario; rest.starts_with('#');) {
    const std::string_view line = take_line(rest).substr(1);
    const std::string lines = line.find("--no-patch") == line.npos ? wrapped("# ", line, 4) : "";
    for (std::string_view own = lines; !own.empty();) {
      comment += fmt::format("#{}\n", take_line(own).substr(1));
    }
  }
  const std::string plain = scenario_text(document);
  std::string narrow;
  for (std::string_view rest = plain; !rest.empty();) {
    narrow += folded(take_line(rest));
  }
  return comment + (reads_as(narrow, document) ? narrow : plain);
}

}  // namespace pmusim::review
