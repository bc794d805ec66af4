#include "harness/kernels/sources/source.h"

#include <sys/resource.h>

#include "harness/kernels/sources/download.h"
#include "harness/kernels/sources/selection.h"
#include "harness/kernels/tests/fake_kernel.h"
#include "harness/kernels/tests/loopback_server.h"

namespace pmusim::kernels {
namespace {

class Sources : public FakeKernel {
 protected:
  Source find(const std::string& kernel) { return find_source(kernel, cache_, progress_); }

  std::string refusal_of(const std::string& kernel) {
    return message_of<InputError>([&] { find(kernel); });
  }

  fs::path pack(const std::string& name, const fs::path& from, const std::string& member) const {
    run({"tar", "--create", "--auto-compress", "--force-local", "--file", top_.path() / name,
         member},
        from);
    return top_.path() / name;
  }
};

TEST_F(Sources, SaysHowToPointAtATreeWhenTheKernelIsUnknown) {
  EXPECT_THAT(refusal_of("mainline"), AllOf(HasSubstr("'mainline'"), HasSubstr("--kernel DIR")));
  EXPECT_THAT(refusal_of("v5.15"), AllOf(HasSubstr("oldest series"), HasSubstr("--kernel DIR")));
  EXPECT_THAT(refusal_of(""), HasSubstr("unknown kernel"));
  EXPECT_THAT(refusal_of("absent@HEAD"), HasSubstr("unknown kernel"));
  EXPECT_THAT(refusal_of(tree_ / "lib"), HasSubstr("not a Linux source tree"));
}

TEST_F(Sources, IgnoresWhatABuildInPlaceLeaves) {
  const std::string clean = find(tree_).digest;
  for (const char* path :
       {".config", "include/config/auto.conf", "include/generated/autoconf.h", "vmlinux",
        "arch/x86/include/generated/asm/x.h", "lib/helper.o", "lib/.helper.o.cmd",
        "kernel/bounds.s", "scripts/kconfig/lexer.lex.c", "Kconfig.orig", "drivers/net/card.c"}) {
    write_file_and_folder(tree_ / path, "left over");
  }
  write_file_and_folder(tree_ / "scripts/basic/fixdep", "\177ELF");
  EXPECT_EQ(find(tree_).digest, clean);
}

TEST_F(Sources, SeesAnEditThatKeepsSizeAndTime) {
  const Source before = find(tree_);
  const auto time = fs::last_write_time(tree_ / kCore);
  write_file(tree_ / kCore, core_with("count +", "count -"));
  fs::last_write_time(tree_ / kCore, time);
  EXPECT_NE(find(tree_).digest, before.digest);
  EXPECT_THAT(message_of<BuildError>([&] { before.snapshot(); }), HasSubstr("has changed"));
}

TEST_F(Sources, RefusesACacheInsideTheTree) {
  cache_ = tree_ / "cache";
  EXPECT_THAT(refusal_of(tree_), HasSubstr("PMUSIM_CACHE"));
  EXPECT_FALSE(fs::exists(cache_));
}

TEST_F(Sources, UnpacksWhatIsNeededFromEveryKindOfTarball) {
  fs::create_symlink("helper.c", tree_ / "lib/alias.c");
  const std::string digest = find(tree_).digest;
  for (const fs::path& tarball :
       {pack("a: b.tar", top_.path(), "linux"), pack("b.tar.gz", top_.path(), "./linux"),
        pack("c.tar.xz", tree_, "."), pack("d.tar.zst", top_.path(), "linux")}) {
    const Source source = find(tarball);
    EXPECT_EQ(source.digest, digest) << tarball;
    EXPECT_EQ(source.origin, tarball);
    EXPECT_EQ(read_file(source.root / kEventListsFolder / "mapfile.csv"), "models\n");
    EXPECT_FALSE(fs::exists(source.root / "drivers/net/card.c"));
    EXPECT_EQ(release_of(source.snapshot()), "9.1.2-rc3");
  }
}

TEST_F(Sources, UnpacksATarballAgainOnlyWhenItChanges) {
  const fs::path tarball = pack("k.tar", top_.path(), "linux");
  const std::string first = find(tarball).digest;
  EXPECT_EQ(find(tarball).digest, first);
  EXPECT_EQ(lines_.size(), 1);
  write_file(tree_ / kCore, std::string(20000, '\n'));
  EXPECT_NE(find(pack("k.tar", top_.path(), "linux")).digest, first);
}

TEST_F(Sources, RefusesBadTarballs) {
  const std::string whole = read_file(pack("k.tar.xz", top_.path(), "linux"));
  EXPECT_THAT(refusal_of(file_with("cut.tar.xz", whole.substr(0, whole.size() / 2))),
              HasSubstr("cut.tar.xz: cannot unpack"));
  EXPECT_THAT(refusal_of(file_with("text.tar", "prose")), HasSubstr("cannot unpack"));
  EXPECT_THAT(refusal_of(pack("lib.tar", tree_, "lib")), HasSubstr("not a Linux source tree"));
  EXPECT_FALSE(fs::exists(cache_ / "trees"));
}

TEST_F(Sources, ReadsARevisionWithoutTouchingTheRepository) {
  commit();
  const std::string first = find(tree_).digest;
  write_file(tree_ / kCore, "int second;\n");
  commit();
  write_file(tree_ / kCore, "int uncommitted;\n");
  const Texts before = texts_under(tree_);
  set_variable("GIT_DIR", top_.path() / "elsewhere");

  const std::string at = tree_.string() + "@";
  EXPECT_EQ(find(at + "HEAD~1").digest, first);
  EXPECT_EQ(find(at + "HEAD@{1}").digest, first);
  EXPECT_EQ(find(at + "HEAD").snapshot().read(kCore), "int second;\n");
  EXPECT_TRUE(fs::exists(find(at + "HEAD").root / kEventListsFolder));
  EXPECT_THAT(refusal_of(at + "v0"), HasSubstr("no revision 'v0'"));
  EXPECT_THAT(refusal_of(at + "--all"), HasSubstr("no revision '--all'"));
  EXPECT_EQ(texts_under(tree_), before);
}

class Downloads : public Sources {
 protected:
  Downloads() {
    const std::string sum = run({"sha256sum", "k.tar.xz"}, top_.path()).substr(0, 64);
    std::string sums = "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n";
    for (const char* name : {"linux-6.1.tar.xz", "linux-6.1.10.tar.xz", "linux-6.1.9.tar.xz",
                             "linux-6.1.11.tar.gz", "linux-6.12.50.tar.xz", "patch-6.1.12.xz"}) {
      sums += sum + "  " + name + "\n";
    }
    responses_ = {{"/v6.x/sha256sums.asc", LoopbackServer::found(sums)},
                  {kNewest, LoopbackServer::found(tarball_)}};
    set_variable("no_proxy", "*");
  }

  Source fetch(const std::string& series) {
    const LoopbackServer server(responses_);
    set_variable("PMUSIM_KERNEL_MIRROR", server.url());
    return find(series);
  }

  std::string failure_of(const std::string& series) {
    std::string message = message_of<BuildError>([&] { fetch(series); });
    EXPECT_FALSE(fs::exists(cache_ / "series"));
    return message;
  }

  static constexpr const char* kNewest = "/v6.x/linux-6.1.10.tar.xz";
  std::string tarball_ = read_file(pack("k.tar.xz", top_.path(), "linux"));
  LoopbackServer::Responses responses_;
};

TEST_F(Downloads, TakesTheNewestReleaseAndThenStartsNoProcess) {
  const Source source = fetch("6.1");
  EXPECT_EQ(source.origin, "kernel.org linux-6.1.10.tar.xz");
  EXPECT_EQ(source.digest, find(tree_).digest);
  rusage before{};
  rusage after{};
  getrusage(RUSAGE_CHILDREN, &before);
  EXPECT_EQ(fetch("6.1").digest, source.digest);
  getrusage(RUSAGE_CHILDREN, &after);
  EXPECT_EQ(after.ru_minflt, before.ru_minflt);
}

TEST_F(Downloads, TakesEverySpellingOfASeries) {
  for (const char* name :
       {"v6.1", "V6.1", "linux-6.1", "6.1.y", "linux-6.1.y", "6.1.x", "Linux 6.1"}) {
    EXPECT_EQ(fetch(name).origin, "kernel.org linux-6.1.10.tar.xz") << name;
  }
  EXPECT_THAT(lines_, ElementsAre(HasSubstr("downloading"), HasSubstr("unpacking")));
  for (const char* name : {"6", "6.", "6.1.", "6.1-rc", "6.1-rc0", "6.1.2.3", "6.1z", "6.1.-2"}) {
    EXPECT_THAT(refusal_of(name), HasSubstr("it is no version")) << name;
  }
}

TEST_F(Downloads, AReleaseIsThatVeryRelease) {
  fetch("6.1");
  for (const char* file : {"/v6.x/linux-6.1.9.tar.xz", "/v6.x/linux-6.1.tar.xz"}) {
    responses_[file] = responses_[kNewest];
  }
  EXPECT_EQ(fetch("v6.1.9").origin, "kernel.org linux-6.1.9.tar.xz");
  EXPECT_EQ(fetch("6.1.0").origin, "kernel.org linux-6.1.tar.xz");
  EXPECT_THAT(message_of<BuildError>([&] { fetch("6.1.8"); }),
              AllOf(HasSubstr("no release of Linux 6.1.8"), HasSubstr("--kernel DIR@v6.1.8")));
}

TEST_F(Downloads, ACandidateIsNoReleaseOfItsSeries) {
  const std::string sums =
      run({"sha256sum", "k.tar.xz"}, top_.path()).substr(0, 64) + "  linux-7.4-rc1.tar.xz\n";
  responses_ = {{"/v7.x/sha256sums.asc", LoopbackServer::found(sums)},
                {"/v7.x/testing/sha256sums.asc", LoopbackServer::found(sums)},
                {"/v7.x/testing/linux-7.4-rc1.tar.xz", LoopbackServer::found(tarball_)}};
  EXPECT_THAT(failure_of("7.4"), HasSubstr("no release of Linux 7.4"));
  EXPECT_THAT(failure_of("7.4-rc2"), HasSubstr("DIR@v7.4-rc2"));
  for (const char* name : {"7.4-rc1", "v7.4.0-rc1", "7.4rc1", "7.4~RC1"}) {
    EXPECT_EQ(fetch(name).origin, "kernel.org linux-7.4-rc1.tar.xz") << name;
  }
}

TEST_F(Downloads, TheCachedSeriesServesForItsOwnRelease) {
  write_file(tree_ / "Makefile", "VERSION = 6\nPATCHLEVEL = 1\nSUBLEVEL = 10\nEXTRAVERSION =\n");
  responses_[kNewest] = LoopbackServer::found(read_file(pack("k.tar.xz", top_.path(), "linux")));
  responses_["/v6.x/sha256sums.asc"] = LoopbackServer::found(
      run({"sha256sum", "k.tar.xz"}, top_.path()).substr(0, 64) + "  linux-6.1.10.tar.xz\n");
  const fs::path root = fetch("6.1").root;
  responses_.clear();
  EXPECT_EQ(fetch("6.1.10").root, root);
}

TEST_F(Downloads, RefusesACorruptTarballAndRecovers) {
  responses_[kNewest].back() ^= 1;
  EXPECT_THAT(failure_of("6.1"), HasSubstr("is damaged: its SHA-256"));
  responses_[kNewest].back() ^= 1;
  EXPECT_TRUE(fetch("6.1").snapshot().has(kCore));
}

TEST_F(Downloads, ReportsTruncatedAndMissingFiles) {
  responses_[kNewest].resize(responses_[kNewest].size() - 100);
  EXPECT_THAT(failure_of("6.1"), AllOf(HasSubstr("cannot download"), HasSubstr(kNewest)));
  EXPECT_THAT(failure_of("6.12"), AllOf(HasSubstr("linux-6.12.50.tar.xz"), HasSubstr("404")));
  EXPECT_THAT(failure_of("7.3"), AllOf(HasSubstr("v7.x/sha256sums.asc"), HasSubstr("404")));
  responses_["/v7.x/sha256sums.asc"] = LoopbackServer::found("<html>\n");
  EXPECT_THAT(failure_of("7.3"), HasSubstr("lists no release of Linux 7.3"));
}

// PATH holds nothing but mocks, so these tests cannot reach a network.
class MockedApt : public Sources {
 protected:
  MockedApt() {
    write_script(programs_ / "curl", "echo no route >&2; exit 7");
    write_script(programs_ / "sha256sum", "exit 1");
    write_script(programs_ / "dpkg-deb", "exit 0");
    fs::create_directory(work_);
    set_variable("PATH", programs_);
    set_variable("PMUSIM_KERNEL_MIRROR", "");
  }

  Download download(const std::string& version = "9.1") {
    return download_kernel(parse_kernel_version(version).value(), work_, progress_);
  }

  fs::path programs_ = top_.path() / "bin";
  fs::path work_ = top_.path() / "work";
};

TEST_F(MockedApt, UsesTheSystemsMirrorWithPrivateState) {
  if (!fs::exists("/usr/share/keyrings/debian-archive-keyring.gpg")) {
    GTEST_SKIP() << "not a Debian system";
  }
  write_script(programs_ / "apt-get", R"(case "$*" in
  *no-release-info*) printf '%s\n' 'file:/vendor/ stable main' 'file:/debian/ bookworm main' ;;
  *update) echo "$@" > update ;;
  *'download linux-source-9.1='*) : > linux.deb ;;
esac)");
  write_script(programs_ / "apt-cache", R"(read -r _ _ _ suite _ < sources.list
case $suite in
  trixie) echo 'linux-source-9.1 | 9.1~rc7-1 | file:/debian' ;;
  unstable) printf 'linux-source-9.1 | %s | file:/debian\n' 9.1.2-1 9.1.1-1~bpo13+1 ;;
esac)");
  EXPECT_EQ(download("9.1-rc7").origin, "Debian linux-source-9.1 9.1~rc7-1");
  EXPECT_EQ(download("9.1.1").origin, "Debian linux-source-9.1 9.1.1-1~bpo13+1");
  EXPECT_THAT(message_of<BuildError>([&] { download("9.1.3"); }),
              HasSubstr("only as 9.1~rc7-1, 9.1.2-1, 9.1.1-1~bpo13+1"));
  EXPECT_EQ(download().origin, "Debian linux-source-9.1 9.1.2-1");
  EXPECT_THAT(read_file(work_ / "sources.list"), HasSubstr("] file:/debian/ unstable main"));
  EXPECT_THAT(read_file(work_ / "update"),
              HasSubstr("Dir::State::lists=" + (work_ / "lists").string()));
}

TEST_F(MockedApt, GivesBothCausesWhenNoSourceHasTheKernel) {
  EXPECT_THAT(message_of<BuildError>([&] { download(); }),
              AllOf(HasSubstr("cannot get Linux 9.1"), HasSubstr("lacks apt"),
                    HasSubstr("/v9.x/sha256sums.asc"), HasSubstr("no route")));
  EXPECT_THAT(message_of<BuildError>([&] { download("9.1-rc2"); }),
              HasSubstr("/torvalds/t/linux-9.1-rc2.tar.gz"));
}

}  // namespace
}  // namespace pmusim::kernels
