#include "harness/kernels/sources/download.h"

#include <fmt/format.h>

#include <cstdlib>
#include <optional>

#include "harness/kernels/text.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

constexpr const char* kKernelOrg = "https://cdn.kernel.org/pub/linux/kernel";
constexpr const char* kMainlineSnapshots = "https://git.kernel.org/torvalds/t/";
constexpr std::string_view kTarballSuffix = ".tar.xz";

struct PublishedRelease {
  unsigned sublevel = 0;
  std::string file;
  std::string sha256;
};

std::optional<PublishedRelease> newest_release(std::string_view sums, const KernelVersion& wanted) {
  std::optional<PublishedRelease> newest;
  for (const std::string_view line : lines_of(sums)) {
    const std::vector<std::string_view> words = words_of(line);
    if (words.size() != 2 || !words[1].starts_with("linux-") ||
        !words[1].ends_with(kTarballSuffix)) {
      continue;
    }
    const auto release =
        parse_kernel_version(words[1].substr(0, words[1].size() - kTarballSuffix.size()));
    if (release && wanted.includes(*release) && (!newest || release->sublevel > newest->sublevel)) {
      newest = {release->sublevel.value_or(0), std::string(words[1]), std::string(words[0])};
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

// `url` is a folder with tarballs and their checksums.
Download download_listed(const KernelVersion& wanted, const std::string& url,
                         const fs::path& directory, const Progress& progress) {
  require_programs({"curl", "sha256sum"}, "downloading a kernel");
  const std::string sums = "sha256sums.asc";
  fetch(url, directory, sums);
  const auto release = newest_release(read_file(directory / sums), wanted);
  if (!release) {
    throw BuildError(fmt::format("{}{} lists no release of Linux {}", url, sums, wanted.name()));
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

// `base_url` has the layout of kernel.org's /pub/linux/kernel.
Download download_release(const KernelVersion& wanted, const std::string& base_url,
                          const fs::path& directory, const Progress& progress) {
  const std::string url =
      fmt::format("{}{}v{}.x/", base_url, base_url.ends_with('/') ? "" : "/", wanted.version);
  std::string failure;
  for (const std::string& folder :
       wanted.candidate != 0 ? std::vector{url + "testing/", url} : std::vector{url}) {
    try {
      return download_listed(wanted, folder, directory, progress);
    } catch (const BuildError& error) {
      failure += fmt::format("{}{}", failure.empty() ? "" : "\n", error.what());
    }
  }
  throw BuildError(failure);
}

// kernel.org has release candidates only as snapshots of git, and lists no checksums for those.
Download download_candidate(const KernelVersion& wanted, const fs::path& directory,
                            const Progress& progress) {
  require_programs({"curl"}, "downloading a kernel");
  const std::string file = fmt::format("linux-{}-rc{}.tar.gz", wanted.series(), wanted.candidate);
  progress(fmt::format("downloading {}{}", kMainlineSnapshots, file));
  fetch(kMainlineSnapshots, directory, file);
  return {directory / file, "kernel.org " + file};
}

}  // namespace

Download download_kernel(const KernelVersion& wanted, const fs::path& directory,
                         const Progress& progress) {
  std::string causes;
  try {
    if (const char* mirror = std::getenv("PMUSIM_KERNEL_MIRROR");
        mirror != nullptr && *mirror != '\0') {
      return download_release(wanted, mirror, directory, progress);
    }
    try {
      const std::optional<Download> installed = installed_source(wanted);
      return installed ? *installed : download_with_apt(wanted, directory, progress);
    } catch (const BuildError& error) {
      causes = fmt::format("apt: {}\nkernel.org: ", error.what());
    }
    progress(fmt::format("apt cannot supply Linux {}; trying kernel.org", wanted.name()));
    return wanted.candidate != 0 && wanted.sublevel == 0U
               ? download_candidate(wanted, directory, progress)
               : download_release(wanted, kKernelOrg, directory, progress);
  } catch (const BuildError& error) {
    const std::string tag = wanted.sublevel != 0U ? wanted.name()
                            : wanted.candidate != 0
                                ? fmt::format("{}-rc{}", wanted.series(), wanted.candidate)
                                : wanted.series();
    throw BuildError(fmt::format(
        "cannot get Linux {}. Point at a tree of it instead: --kernel DIR, --kernel DIR@v{} for a "
        "git repository, or --kernel TARBALL\n{}{}",
        wanted.name(), tag, causes, error.what()));
  }
}

}  // namespace pmusim::kernels
