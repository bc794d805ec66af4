#include <fmt/format.h>

#include "harness/drivers/linux/builder/download.h"
#include "harness/drivers/linux/builder/text.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::linux_builder {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kDebianKeyring = "/usr/share/keyrings/debian-archive-keyring.gpg";
constexpr std::string_view kDebianSuites[] = {"bullseye",  "bookworm", "trixie",  "forky",   "sid",
                                              "oldstable", "stable",   "testing", "unstable"};

// The system's hooks would refresh the system's own caches.
constexpr std::string_view kAptSettings =
    "#clear APT::Update::Pre-Invoke;\n"
    "#clear APT::Update::Post-Invoke;\n"
    "#clear APT::Update::Post-Invoke-Success;\n"
    "#clear APT::Default-Release;\n"
    "APT::Update::Error-Mode \"any\";\n"
    "Acquire::Languages \"none\";\n";

std::string apt_targets(std::vector<std::string> options) {
  options.insert(options.begin(), {"apt-get", "indextargets", "-o", "Dir::Cache::pkgcache=", "-o",
                                   "Dir::Cache::srcpkgcache=", "--format"});
  return run_or_throw({.arguments = std::move(options)}, "cannot read apt's sources");
}

std::string debian_mirror() {
  const std::string labelled = apt_targets({"$(REPO_URI)", "Label: Debian"});
  if (const auto uris = words_of(labelled); !uris.empty()) {
    return std::string(uris.front());
  }
  // Labels come with the package lists, which containers often lack.
  const std::string configured =
      apt_targets({"$(REPO_URI) $(RELEASE) $(COMPONENT)", "--no-release-info"});
  std::string_view fallback;
  for (const std::string_view line : lines_of(configured)) {
    const std::vector<std::string_view> words = words_of(line);
    if (words.size() == 3 && is_among(words[1], kDebianSuites) && words[2] == "main") {
      if (contains(words[0], "debian")) {
        return std::string(words[0]);
      }
      fallback = fallback.empty() ? words[0] : fallback;
    }
  }
  if (fallback.empty()) {
    throw BuildError("no Debian mirror is among apt's sources");
  }
  return std::string(fallback);
}

// Shares the system's proxies and credentials, but none of its state.
Command private_apt(const fs::path& directory, const std::vector<std::string>& arguments) {
  Command command{.arguments = {"apt-get", "--quiet", "--config-file", directory / "apt.conf"},
                  .directory = directory};
  const std::pair<const char*, const char*> places[] = {{"Dir::Etc::sourcelist", "sources.list"},
                                                        {"Dir::Etc::sourceparts", "empty"},
                                                        {"Dir::Etc::preferences", "nothing"},
                                                        {"Dir::Etc::preferencesparts", "empty"},
                                                        {"Dir::State::status", "nothing"},
                                                        {"Dir::State::lists", "lists"},
                                                        {"Dir::Cache", "cache"}};
  for (const auto& [option, name] : places) {
    command.arguments.emplace_back("-o");
    command.arguments.push_back(fmt::format("{}={}", option, (directory / name).string()));
  }
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

void set_up_private_apt(const fs::path& directory, std::string_view suite) {
  for (const char* folder : {"empty", "lists/partial", "cache/archives/partial"}) {
    fs::create_directories(directory / folder);
  }
  write_file(directory / "nothing", "");
  write_file(directory / "apt.conf", kAptSettings);
  write_file(directory / "sources.list", fmt::format("deb [signed-by={}] {} {} main\n",
                                                     kDebianKeyring, debian_mirror(), suite));
}

fs::path downloaded_package(const fs::path& directory) {
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    if (entry.path().extension() == ".deb") {
      return entry.path();
    }
  }
  throw BuildError("apt-get downloaded nothing");
}

}  // namespace

Download download_with_apt(const Series& series, const fs::path& directory,
                           const Progress& progress) {
  if (!find_program("apt-get") || !find_program("dpkg-deb") || !fs::exists(kDebianKeyring)) {
    throw BuildError("this system lacks apt or Debian's archive keyring");
  }
  const std::string package = fmt::format("linux-source-{}", series.name);
  set_up_private_apt(directory, series.debian_suite);
  progress(fmt::format("downloading Debian's {} from {}", package, series.debian_suite));
  run_or_throw(private_apt(directory, {"update"}),
               fmt::format("cannot list {}", series.debian_suite));
  run_or_throw(private_apt(directory, {"download", package}), "cannot download " + package);

  const fs::path deb = downloaded_package(directory);
  const std::string failure = "cannot unpack " + package;
  const std::string version =
      run_or_throw(isolated_command({"dpkg-deb", "--field", deb, "Version"}, directory), failure);
  run_or_throw(isolated_command({"dpkg-deb", "--extract", deb, "package"}, directory), failure);
  return {directory / "package/usr/src" / (package + ".tar.xz"),
          fmt::format("Debian {} {}", package, trimmed(version))};
}

}  // namespace pmusim::linux_builder
