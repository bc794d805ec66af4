#include "harness/review/input_files.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cstdlib>
#include <fstream>

#include "harness/kernels/patches/commits.h"
#include "harness/kernels/patches/series.h"
#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"
#include "harness/report/golden_trace.h"

namespace pmusim::review {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSourceExtensions[] = {".c", ".h", ".S", ".inc", ".rs", ".rst"};
constexpr std::string_view kSourceNames[] = {"Makefile", "Kbuild", "Kconfig", "MAINTAINERS"};

std::optional<Node> document_if_readable(const fs::path& path) {
  try {
    return load_document(path);
  } catch (const InputError&) {
    return std::nullopt;  // the run will say what is wrong
  }
}

std::vector<std::string> texts_at(const Node& keys, std::string_view key) {
  std::vector<std::string> texts;
  if (const Node* node = keys.find(key)) {
    for (const Node& item : node->kind == Node::Kind::list ? node->items : std::vector{*node}) {
      texts.push_back(item.text);
    }
  }
  std::erase(texts, "");
  return texts;
}

fs::path path_in_scenario(const fs::path& folder, const std::string& text) {
  const char* home = std::getenv("HOME");
  return home != nullptr && text.starts_with("~/") ? fs::path(home + text.substr(1))
                                                   : folder / text;
}

// `run a.yaml --trace a.trace` leaves one where the golden would be, and may do so again.
bool is_full_trace(const fs::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line.starts_with("# pmusim trace,");
}

bool is_source_in(const fs::path& tree, const fs::path& file) {
  const fs::path path = file.lexically_relative(tree);
  return !path.empty() && *path.begin() != ".." &&
         (kernels::is_mirrored(path.native()) || *path.begin() == ".git" ||
          kernels::lies_under(path.native(), kernels::kEventListsFolder) ||
          kernels::is_among(path.extension().native(), kSourceExtensions) ||
          kernels::is_among(path.filename().native(), kSourceNames));
}

std::optional<fs::path> source_linked_to(const fs::path& tree, const fs::path& file) {
  std::error_code error;
  if (const fs::path real = fs::canonical(file, error); is_source_in(tree, real)) {
    return real;
  }
  if (fs::hard_link_count(file, error) > 1) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(
             tree, fs::directory_options::skip_permission_denied, error)) {
      if (fs::equivalent(entry, file, error) && is_source_in(tree, entry)) {
        return entry.path();
      }
    }
  }
  return std::nullopt;
}

}  // namespace

InputFiles::InputFiles(const BatchRequest& request) {
  for (const ScenarioPath& file : request.files) {
    add_scenario(file.path);
  }
  for (const std::string& patch : request.image.patches) {
    add_patch(patch);
  }
  for (const std::string& flag : request.image.cflags) {
    add_flag(flag, "");
  }
  if (request.image.kernel) {
    add_sources(*request.image.kernel);
  }
}

std::optional<std::string> InputFiles::role_of(const fs::path& path, bool counts_goldens) const {
  const std::optional<FileId> id = id_of(path);
  if (!id) {
    return std::nullopt;
  }
  if (roles_.contains(*id)) {
    return roles_.at(*id);
  }
  if (counts_goldens && goldens_.contains(*id) && !is_full_trace(path)) {
    return goldens_.at(*id);
  }
  for (const fs::path& tree : trees_) {
    if (const std::optional<fs::path> source = source_linked_to(tree, path)) {
      return "the source file " + source->string();
    }
  }
  return std::nullopt;
}

unsigned InputFiles::cases_in(const fs::path& scenario) const {
  return cases_.contains(scenario) ? cases_.at(scenario) : 0;
}

std::optional<InputFiles::FileId> InputFiles::id_of(const fs::path& path) {
  struct stat status {};
  const bool is_file = stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
  return is_file ? std::optional(FileId(status.st_dev, status.st_ino)) : std::nullopt;
}

// False if it is no plain file, or is known already.
bool InputFiles::add(const fs::path& path, const std::string& kind) {
  const std::optional<FileId> id = id_of(path);
  return id && roles_.emplace(*id, fmt::format("the {} {}", kind, path.string())).second;
}

void InputFiles::add_scenario(const fs::path& path) {
  if (!id_of(path)) {
    return;
  }
  add(path, "scenario");
  if (const std::optional<FileId> golden = id_of(golden_path(path))) {
    goldens_.emplace(*golden, "the golden trace of " + path.string());
  }
  const std::optional<Node> document = document_if_readable(path);
  if (!document) {
    return;
  }
  add_keys(*document, path.parent_path());
  if (const Node* cases = document->find("cases")) {
    cases_[path] = cases->items.size();
    for (const Node& keys : cases->items) {
      add_keys(keys, path.parent_path());
    }
  }
}

void InputFiles::add_keys(const Node& keys, const fs::path& folder) {
  if (const Node* cpu = keys.find("cpu")) {
    add_profile(*cpu, folder);
  }
  for (const std::string& patch : texts_at(keys, "patch")) {
    add_patch(path_in_scenario(folder, patch));
  }
  for (const std::string& kernel : texts_at(keys, "kernel")) {
    add_sources(path_in_scenario(folder, kernel));
  }
  for (const std::string& driver : texts_at(keys, "driver")) {
    if (const fs::path file = path_in_scenario(folder, driver); driver.ends_with(".c")) {
      add(file, "driver");
      add_sources(file.parent_path() / ".");  // for the files that it includes
    }
  }
  for (const std::string& flag : texts_at(keys, "cflags")) {
    add_flag(flag, folder);
  }
}

void InputFiles::add_profile(const Node& cpu, const fs::path& folder) {
  const Node* name = cpu.kind == Node::Kind::map ? cpu.find("base") : &cpu;
  if (name == nullptr || !add(folder / name->text, "profile")) {
    return;
  }
  if (const std::optional<Node> profile = document_if_readable(folder / name->text)) {
    add_profile(*profile, (folder / name->text).parent_path());
  }
}

void InputFiles::add_patch(const fs::path& name) {
  for (const fs::path& file : kernels::files_of_series(name)) {
    add(file, "patch");
  }
  if (const auto range = kernels::parse_named_range(kernels::file_of_series(name))) {
    add_sources(range->repository);
  }
}

void InputFiles::add_sources(const std::string& kernel) {
  add(kernel, "kernel");
  for (std::size_t end = kernel.size(); end != std::string::npos && end > 0;
       end = kernel.rfind('@', end - 1)) {
    if (std::error_code error; fs::is_directory(kernel.substr(0, end), error)) {
      trees_.insert(fs::canonical(kernel.substr(0, end), error));
    }
  }
}

void InputFiles::add_flag(const std::string& flag, const fs::path& folder) {
  if (flag.starts_with("-I")) {
    add_sources(path_in_scenario(folder, flag.substr(2)));
  }
}

}  // namespace pmusim::review
