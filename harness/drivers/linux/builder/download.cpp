#include "harness/drivers/linux/builder/download.h"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>
#include <optional>

#include "harness/drivers/linux/builder/text.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::linux_builder {
namespace fs = std::filesystem;
namespace {

constexpr const char* kKernelOrg = "https://cdn.kernel.org/pub/linux/kernel";
constexpr std::string_view kTarballSuffix = ".tar.xz";

struct PublishedRelease {
  unsigned sublevel = 0;
  std::string file;
  std::string sha256;
};

// P of linux-SERIES.P.tar.xz, and 0 for linux-SERIES.tar.xz.
std::optional<unsigned> sublevel_of(std::string_view file, std::string_view series) {
  const std::string prefix = fmt::format("linux-{}", series);
  if (!file.starts_with(prefix + ".")) {
    return std::nullopt;
  }
  file.remove_prefix(prefix.size());
  if (file == kTarballSuffix) {
    return 0;
  }
  unsigned sublevel = 0;
  const auto parsed = std::from_chars(file.data() + 1, file.data() + file.size(), sublevel);
  if (parsed.ec != std::errc() || file.substr(parsed.ptr - file.data()) != kTarballSuffix) {
    return std::nullopt;
  }
  return sublevel;
}

std::optional<PublishedRelease> newest_release(std::string_view sums, std::string_view series) {
  std::optional<PublishedRelease> newest;
  for (const std::string_view line : lines_of(sums)) {
    const std::vector<std::string_view> words = words_of(line);
    const auto sublevel = words.size() == 2 ? sublevel_of(words[1], series) : std::nullopt;
    if (sublevel && (!newest || *sublevel > newest->sublevel)) {
      newest = {*sublevel, std::string(words[1]), std::string(words[0])};
    }
  }
  return newest;
}

// Keeps the user's environment, which may name a proxy.
void fetch(const std::string& url, const fs::path& directory, const std::string& file) {
  run_or_throw({.arguments = {"curl", "--fail", "--silent", "--show-error", "--location",
                              "--globoff", "--connect-timeout", "30", "--speed-limit", "1",
                              "--speed-time", "60", "--output", file, "--url", url + file},
                .directory = directory},
               "cannot download " + url + file);
}

}  // namespace

Download download_release(const Series& series, const std::string& base_url,
                          const fs::path& directory, const Progress& progress) {
  require_programs({"curl", "sha256sum"}, "downloading a kernel");
  const std::string url = fmt::format("{}{}v{}.x/", base_url, base_url.ends_with('/') ? "" : "/",
                                      split(series.name, '.').front());
  const std::string sums = "sha256sums.asc";
  fetch(url, directory, sums);
  const auto release = newest_release(read_file(directory / sums), series.name);
  if (!release) {
    throw BuildError(fmt::format("{}{} lists no release of Linux {}", url, sums, series.name));
  }
  progress("downloading " + url + release->file);
  fetch(url, directory, release->file);
  const std::string sum = run_or_throw(isolated_command({"sha256sum", release->file}, directory),
                                       "cannot check " + release->file);
  if (!sum.starts_with(release->sha256 + " ")) {
    throw BuildError(fmt::format("{}{} is damaged: its SHA-256 is {}, but {} says {}", url,
                                 release->file, sum.substr(0, sum.find(' ')), sums,
                                 release->sha256));
  }
  return {directory / release->file, "kernel.org " + release->file};
}

Download download_series(const Series& series, const fs::path& directory,
                         const Progress& progress) {
  if (const char* mirror = std::getenv("PMUSIM_KERNEL_MIRROR");
      mirror != nullptr && *mirror != '\0') {
    return download_release(series, mirror, directory, progress);
  }
  const std::string installed = fmt::format("/usr/src/linux-source-{}.tar.xz", series.name);
  if (fs::exists(installed)) {
    return {installed, installed};
  }
  std::string apt_failure;
  try {
    return download_with_apt(series, directory, progress);
  } catch (const BuildError& error) {
    apt_failure = error.what();
  }
  progress(fmt::format("apt cannot supply Linux {}; trying kernel.org", series.name));
  try {
    return download_release(series, kKernelOrg, directory, progress);
  } catch (const BuildError& error) {
    throw BuildError(
        fmt::format("cannot get Linux {}; a tree or a tarball can be given as the kernel instead\n"
                    "apt: {}\nkernel.org: {}",
                    series.name, apt_failure, error.what()));
  }
}

}  // namespace pmusim::linux_builder
