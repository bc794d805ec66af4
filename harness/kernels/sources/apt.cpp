#include <fmt/format.h>

#include "harness/kernels/sources/download.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kDebianKeyring = "/usr/share/keyrings/debian-archive-keyring.gpg";
constexpr std::string_view kDebianSuites[] = {"bullseye",  "bookworm", "trixie",  "forky",   "sid",
                                              "oldstable", "stable",   "testing", "unstable"};
// Where to look for a version, the best tested first.
constexpr std::string_view kSourceSuites[] = {
    "trixie",  "trixie-backports", "bookworm",    "bookworm-backports",
    "testing", "unstable",         "experimental"};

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
Command private_apt(const fs::path& directory, const std::string& program,
                    const std::vector<std::string>& arguments) {
  Command command{.arguments = {program, "--quiet", "--config-file", directory / "apt.conf"},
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

void set_up_private_apt(const fs::path& directory, const std::string& mirror,
                        std::string_view suite) {
  for (const char* folder : {"empty", "lists/partial", "cache/archives/partial"}) {
    fs::create_directories(directory / folder);
  }
  write_file(directory / "nothing", "");
  write_file(directory / "apt.conf", kAptSettings);
  write_file(directory / "sources.list",
             fmt::format("deb [signed-by={}] {} {} main\n", kDebianKeyring, mirror, suite));
}

fs::path downloaded_package(const fs::path& directory) {
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    if (entry.path().extension() == ".deb") {
      return entry.path();
    }
  }
  throw BuildError("apt-get downloaded nothing");
}

std::string source_package(const KernelVersion& wanted) {
  return "linux-source-" + wanted.series();
}

// Of a package's version, such as 7.3.8-1~bpo13+1 or 7.4~rc1-1~exp1.
bool is_package_of(const KernelVersion& wanted, std::string_view version) {
  const auto release = parse_kernel_version(version.substr(0, version.find('-')));
  return release && wanted.includes(*release);
}

// Newest first. None if the mirror lacks the suite.
std::vector<std::string> versions_in_suite(const std::string& package, const fs::path& directory,
                                           std::string_view suite) {
  try {
    run_or_throw(private_apt(directory, "apt-get", {"update"}),
                 fmt::format("cannot list {}", suite));
  } catch (const BuildError& error) {
    if (contains(error.what(), "404 ") || contains(error.what(), "Release file")) {
      return {};
    }
    throw;
  }
  const std::string listing =
      run_command(private_apt(directory, "apt-cache", {"madison", package})).output;
  std::vector<std::string> versions;
  for (const std::string_view line : lines_of(listing)) {  // PACKAGE | VERSION | SOURCE
    if (const auto words = words_of(line); words.size() > 2 && words[0] == package) {
      versions.emplace_back(words[2]);
    }
  }
  return versions;
}

Download download_package(const std::string& package, const std::string& version,
                          const fs::path& directory) {
  run_or_throw(private_apt(directory, "apt-get", {"download", package + "=" + version}),
               "cannot download " + package);
  run_or_throw(isolated_command({"dpkg-deb", "--extract", downloaded_package(directory), "package"},
                                directory),
               "cannot unpack " + package);
  return {directory / "package/usr/src" / (package + ".tar.xz"),
          fmt::format("Debian {} {}", package, version)};
}

}  // namespace

std::optional<Download> installed_source(const KernelVersion& wanted) {
  const std::string package = source_package(wanted);
  const std::string tarball = fmt::format("/usr/src/{}.tar.xz", package);
  if (!fs::exists(tarball)) {
    return std::nullopt;
  }
  const Command query{.arguments = {"dpkg-query", "--show", "--showformat=${Version}", package}};
  const std::string version = find_program("dpkg-query") ? run_command(query).output : "";
  const bool is_wanted = version.empty() ? !wanted.sublevel : is_package_of(wanted, version);
  return is_wanted ? std::optional(Download{tarball, tarball}) : std::nullopt;
}

Download download_with_apt(const KernelVersion& wanted, const fs::path& directory,
                           const Progress& progress) {
  if (!find_program("apt-get") || !find_program("dpkg-deb") || !fs::exists(kDebianKeyring)) {
    throw BuildError("this system lacks apt or Debian's archive keyring");
  }
  const std::string package = source_package(wanted);
  const std::string mirror = debian_mirror();
  std::vector<std::string_view> suites(std::begin(kSourceSuites), std::end(kSourceSuites));
  if (const auto* tested = std::ranges::find(kSeries, wanted.series(), &Series::name);
      tested != std::end(kSeries)) {
    std::erase(suites, tested->debian_suite);
    suites.insert(suites.begin(), tested->debian_suite);
  }
  std::vector<std::string> others;
  for (const std::string_view suite : suites) {
    set_up_private_apt(directory, mirror, suite);
    for (const std::string& version : versions_in_suite(package, directory, suite)) {
      if (is_package_of(wanted, version)) {
        progress(fmt::format("downloading Debian's {} {} from {}", package, version, suite));
        return download_package(package, version, directory);
      }
      others.push_back(version);
    }
  }
  throw BuildError(others.empty()
                       ? "Debian has no " + package
                       : fmt::format("Debian has {} only as {}", package, fmt::join(others, ", ")));
}

}  // namespace pmusim::kernels
