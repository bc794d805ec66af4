#include "harness/review/lines/line_account.h"

#include <algorithm>

namespace pmusim::review {
namespace {

using coverage::ChangedLine;

const std::set<coverage::Block>& blocks_for(const ChangedLine& line, const Evidence& evidence) {
  return line.is_deletion ? evidence.ran_on_base : evidence.ran;
}

}  // namespace

// Tells a line that no scenario can come to from one that none has come to yet.
class LineAccount::Reach {
 public:
  Reach(const LineAccount& account, std::span<const Evidence> evidence)
      : account_(account), evidence_(evidence) {}

  // Gives the entry the reason that holds in this form's image.
  void explain(const Form& form, Untested& entry) {
    const ChangedLine& line = account_.line_of(form);
    if (line.code != ChangedLine::Code::compiled) {
      entry.reason =
          line.code == ChangedLine::Code::not_modelled ? Gap::not_modelled : Gap::not_compiled;
      entry.why = line.why;
      return;
    }
    const Pair& pair = account_.pairs_[form.pair];
    const std::vector<coverage::Block>& blocks = line.is_deletion ? line.base_blocks : line.blocks;
    const std::vector<coverage::Block>& start_up =
        line.is_deletion ? pair.map.base_start_up : pair.map.start_up;
    const std::vector<bool>& reachable = reachable_in(form.pair, line, start_up);
    if (reachable.empty() ||
        std::ranges::any_of(blocks, [&](auto block) { return reachable[block]; })) {
      entry.reason = Gap::not_reached;
      entry.why = line.is_deletion ? "no run came to it before the patch" : "no run came to it";
      return;
    }
    if (!account_.runs_every_cpu_) {
      entry.reason = Gap::not_reached;
      entry.why = "nothing that runs on the chosen processors leads there";
      return;
    }
    entry.reason = Gap::not_modelled;
    entry.why = std::ranges::includes(start_up, blocks)
                    ? "start-up code that none of the simulated processors takes"
                    : "only a processor or a part of the kernel that is not simulated leads there";
  }

 private:
  // Empty until the image has booted.
  const std::vector<bool>& reachable_in(std::size_t index, const ChangedLine& line,
                                        const std::vector<coverage::Block>& start_up) {
    const auto [known, is_new] = reachable_.try_emplace({index, line.is_deletion});
    if (is_new && index < evidence_.size()) {
      const Pair& pair = account_.pairs_[index];
      const std::set<coverage::Block>& ran = blocks_for(line, evidence_[index]);
      if (std::ranges::any_of(start_up, [&](auto block) { return ran.contains(block); })) {
        known->second = (line.is_deletion ? pair.base_code : pair.code)->reachable(ran, start_up);
      }
    }
    return known->second;
  }

  const LineAccount& account_;
  std::span<const Evidence> evidence_;
  std::map<std::pair<std::size_t, bool>, std::vector<bool>> reachable_;
};

const coverage::PatchMap& LineAccount::add_images(const DriverImage& before,
                                                  const DriverImage& after) {
  Pair& pair = pairs_.emplace_back(Pair{coverage::map_patch(before.files, after.files)});
  for (std::size_t index = 0; index < pair.map.lines.size(); ++index) {
    const ChangedLine& line = pair.map.lines[index];
    const SourceLine key{line.file, line.line, line.is_deletion};
    if (line.code == ChangedLine::Code::none) {
      // An earlier image lacked the file, and so could not tell that nothing uses the line.
      const auto known = lines_.find(key);
      if (known != lines_.end() && line_of(known->second[0]).code != ChangedLine::Code::compiled &&
          std::ranges::count(pair.map.files_left_out, line.file) == 0 &&
          std::ranges::count(pairs_[0].map.files_left_out, line.file) != 0) {
        lines_.erase(known);
      }
      continue;
    }
    lines_[key].push_back({pairs_.size() - 1, index});
    auto& code = line.is_deletion ? pair.base_code : pair.code;
    if (line.code == ChangedLine::Code::compiled && code == nullptr) {
      code = std::make_shared<coverage::MachineCode>((line.is_deletion ? before : after).files.elf);
    }
  }
  return pair.map;
}

bool LineAccount::wants_resctrl() const {
  return std::ranges::any_of(lines_, [](const auto& line) {
    const std::string& path = line.first.file;
    return path.find("resctrl") != path.npos &&
           (!path.starts_with("arch/") || path.starts_with("arch/x86/")) &&
           !path.starts_with("drivers/");
  });
}

std::vector<std::pair<std::string, std::string>> LineAccount::renamed_functions() const {
  return pairs_.empty() ? decltype(renamed_functions())() : pairs_[0].map.renamed_functions;
}

const ChangedLine& LineAccount::line_of(const Form& form) const {
  return pairs_[form.pair].map.lines[form.line];
}

bool LineAccount::has_run(const std::vector<Form>& forms,
                          std::span<const Evidence> evidence) const {
  return std::ranges::any_of(forms, [&](const Form& form) {
    const ChangedLine& line = line_of(form);
    return line.code == ChangedLine::Code::compiled && form.pair < evidence.size() &&
           coverage::is_met(line.proof, blocks_for(line, evidence[form.pair]));
  });
}

std::vector<Untested> LineAccount::untested(std::span<const Evidence> evidence) const {
  std::vector<Untested> all;
  Reach reach(*this, evidence);
  for (const auto& [place, forms] : lines_) {
    if (has_run(forms, evidence)) {
      continue;
    }
    Untested& entry =
        all.emplace_back(Untested{place, line_of(forms[0]).function, line_of(forms[0]).text});
    // The image that comes closest to running it gives the reason.
    bool is_compiled = false;
    for (const Form& form : forms) {
      const bool is_here = line_of(form).code == ChangedLine::Code::compiled;
      if (!is_compiled || (is_here && entry.reason != Gap::not_reached)) {
        reach.explain(form, entry);
      }
      is_compiled = is_compiled || is_here;
    }
  }
  return all;
}

std::vector<SourceLine> LineAccount::lines_run(std::span<const Evidence> evidence) const {
  std::vector<SourceLine> run;
  for (const auto& [place, forms] : lines_) {
    if (has_run(forms, evidence)) {
      run.push_back(place);
    }
  }
  return run;
}

std::vector<DiffFile> LineAccount::diff(std::span<const Evidence> evidence) const {
  if (pairs_.empty()) {
    return {};
  }
  const coverage::PatchMap& map = pairs_[0].map;
  const auto state_of = [&](const std::string& path, const coverage::HunkLine& line) {
    if (line.old_line != 0 && line.new_line != 0) {
      return DiffLine::State::context;
    }
    SourceLine place{path, line.old_line + line.new_line, line.new_line == 0};
    if (const auto heir = map.successors.find({path, line.old_line});
        heir != map.successors.end()) {
      place = {heir->second.first, heir->second.second};
    }
    const auto known = lines_.find(place);
    return known == lines_.end()              ? DiffLine::State::no_code
           : has_run(known->second, evidence) ? DiffLine::State::ran
                                              : DiffLine::State::not_run;
  };
  std::vector<DiffFile> files;
  for (const coverage::ChangedFile& file : map.files) {
    DiffFile& shown = files.emplace_back(DiffFile{file.path});
    for (const coverage::Hunk& hunk : file.hunks) {
      std::vector<DiffLine>& lines = shown.hunks.emplace_back();
      for (const coverage::HunkLine& line : hunk) {
        lines.push_back({line.old_line, line.new_line, line.text, state_of(file.path, line)});
      }
    }
  }
  return files;
}

}  // namespace pmusim::review
