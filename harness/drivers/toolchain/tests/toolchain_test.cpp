#include "harness/drivers/toolchain/toolchain.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "harness/drivers/include/pmusim_runtime.h"
#include "harness/drivers/toolchain/elf_file.h"
#include "harness/drivers/toolchain/filter.h"
#include "harness/support/error.h"
#include "harness/support/files.h"
#include "harness/support/strings.h"

namespace pmusim::toolchain {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

// What the filter adds, in order: the thunks that it calls, without their prefix, and "mark".
std::string added_to(std::string_view assembly, Role role = Role::driver) {
  const std::string output = instrument(assembly, role);
  std::string added;
  for (std::string_view line : split(output, '\n')) {
    if (const std::size_t prefix = line.find("pmusim_");
        line.starts_with("call ") && prefix != std::string_view::npos) {
      added.append(line.substr(prefix + 7)) += ' ';
    } else if (line.starts_with(".pushsection .pmusim.marks")) {
      added += "mark ";
    }
  }
  return std::string(trimmed(added));
}

TEST(FilterTest, TellsLoadsFromStores) {
  for (const char* load : {"movq 8(%rax,%rbx,4), %rcx", "cmpl $1, x(%rip)", "testb $1, (%rdi)",
                           "btq $3, (%rax)", "pushq 8(%rax)", "call *8(%rax)", "divq (%rax)",
                           "jmp *.L4(,%rax,8)", "addq x, %rax", "movsbl (%rax), %eax"}) {
    EXPECT_EQ(added_to(load), "driver_load") << load;
  }
  for (const char* store : {"movq %rax, (%rbx)", "incl x(%rip)", "lock cmpxchgq %rax, (%rbx)",
                            "xchgl (%rax), %ebx", "sete 1(%rax)", "popq (%rax)", "btsq $1, x"}) {
    EXPECT_EQ(added_to(store), "driver_store") << store;
  }
  EXPECT_EQ(added_to("incl %gs:x(%rip)", Role::service), "service_store_percpu");
  EXPECT_EQ(added_to("btl %r9d, (%rax)"), "bit_address_4 driver_load");
}

TEST(FilterTest, LeavesTheStackAndWhatIsNoAccess) {
  for (const char* text : {"movq -8(%rbp), %rax", "lock addl $0,-4(%rsp)", "leaq 8(%rax), %rax",
                           "movq $x, %rax", "call f", "call *%rax", "jne .L9", "prefetcht0 (%rax)",
                           "nopl (%rax)", "rep bsfq %rax, %rax", "x = 5", "mov %ds, %eax"}) {
    EXPECT_EQ(added_to(text), "") << text;
  }
}

TEST(FilterTest, KeepsAPrefixWithItsInstruction) {
  EXPECT_THAT(instrument("1: lock; incl (%rax)", Role::service),
              testing::EndsWith("pop %rdi\nlock incl (%rax)\n"));
  EXPECT_EQ(added_to("rep\nnop"), "pause");
}

TEST(FilterTest, SeesThroughCommentsAndStrings) {
  EXPECT_EQ(added_to("nop # rdmsr; wrmsr\n/* cli\nsti */ a: b: rdpmc; .ascii \"; cli #\"; cpuid"),
            "rdpmc cpuid");
  EXPECT_EQ(added_to("movb $'#', (%rax); cpuid"), "driver_store cpuid");
}

TEST(FilterTest, LeavesTheLabelOfAReturnAddressAtTheCall) {
  EXPECT_THAT(instrument(".text\nf:\n.cfi_startproc\ncall g\n.LVL1:\nret\n", Role::driver),
              HasSubstr("call g\n.LVL1:\n"));
}

TEST(FilterTest, FollowsSections) {
  EXPECT_EQ(added_to(".pushsection .altinstr_replacement, \"ax\"; rdmsr; .popsection; wrmsr\n"
                     ".section \".init.text\",\"ax\"; .data; .byte 0x0f, 0x0b; .previous; rdpmc\n"
                     ".section .debug_info\n.byte 0xd6\n.section .init.text\ncpuid"),
            "wrmsr rdpmc cpuid");
}

TEST(FilterTest, MarksBlocksButNotInlineAssembly) {
  constexpr std::string_view kFunction = R"(f: .cfi_startproc
    incl (%rax)
    je .L2
    call g
.LVL1:
    rdpmc
.L2:
#APP
    jz 1f; call g; 1: cpuid
#NO_APP
    ret
    .cfi_endproc)";
  EXPECT_EQ(added_to(kFunction), "mark driver_store mark mark rdpmc mark cpuid mark");
  EXPECT_EQ(added_to(kFunction, Role::service), "service_store rdpmc cpuid");
}

TEST(FilterTest, PutsAPointInALoopThatHasNone) {
  EXPECT_EQ(added_to(".L1: decl %eax; jne .L1"), "point");
  EXPECT_EQ(added_to(".L1: decl (%rax); jne .L1"), "driver_store");
  EXPECT_EQ(added_to("#APP\n1: pause; jmp 1b"), "pause point");
}

TEST(FilterTest, AdjustsCfiOnlyWhereThereIsNoFrame) {
  EXPECT_THAT(instrument(".cfi_startproc; incl (%rax)", Role::driver),
              HasSubstr("pushq %rdi\n.cfi_adjust_cfa_offset 8\n"));
  EXPECT_THAT(instrument(".cfi_startproc; .cfi_def_cfa_register 6; .cfi_remember_state\n"
                         ".cfi_def_cfa 7, 8; ret; .cfi_restore_state; incl (%rax)",
                         Role::driver),
              Not(HasSubstr("adjust")));
}

class ToolchainTest : public testing::Test {
 protected:
  std::string error_of(std::string_view assembly) const {
    try {
      assemble(assembly, Role::driver, object_);
    } catch (const BuildError& error) {
      EXPECT_FALSE(exists(object_));
      return error.what();
    }
    return "";
  }

  TemporaryDirectory scratch_;
  std::filesystem::path directory_ = scratch_.path() / "-odd $name {0} %s";
  std::filesystem::path object_ = directory_ / "a.o";
};

TEST_F(ToolchainTest, RefusesWhatSlipsPastTheFilter) {
  EXPECT_THAT(error_of("f: .byte 0x48, 0x8b, 0x07"),
              AllOf(HasSubstr("f: 'mov"), HasSubstr("has no hook")));
  EXPECT_THAT(error_of("f: .byte 0xf3, 0xa4"), HasSubstr("has no hook"));
  EXPECT_THAT(error_of(".macro m\nwrmsr\n.endm\nf: m"), HasSubstr("f: 'wrmsr' is privileged"));
  EXPECT_THAT(error_of("f: call __pmusim_driver_load; nop; .byte 0xff, 0x00"),
              HasSubstr("has no hook"));
}

TEST_F(ToolchainTest, RefusesAccessesThatTheRewriterCannotSeeInTheText) {
  for (const char* text : {"xlatb", "movq %gs:8(%rbp), %rax", "maskmovq %mm0, %mm1"}) {
    EXPECT_THAT(error_of(text), HasSubstr("has no hook")) << text;
  }
  EXPECT_THAT(error_of("f: nop; g: .byte 0x06"), HasSubstr("g: '(bad)' cannot be decoded"));
}

TEST_F(ToolchainTest, RefusesEveryKindOfPrivilegedInstructionInAMacro) {
  for (const std::string text : {"cli",
                                 "sti",
                                 "pushfq",
                                 "popfq",
                                 "std",
                                 "cpuid",
                                 "rdtsc",
                                 "rdtscp",
                                 "rdpmc",
                                 "pause",
                                 "ud2",
                                 "hlt",
                                 "iretq",
                                 "lretq",
                                 "int $4",
                                 "syscall",
                                 "swapgs",
                                 "stac",
                                 "inb $1, %al",
                                 "outsb",
                                 "mov %cr3, %rax",
                                 "mov %rax, %db7",
                                 "mov %eax, %ds",
                                 "mov %fs:0, %rax",
                                 "rdrand %eax",
                                 "rdgsbase %rax",
                                 "xgetbv",
                                 "rdpkru",
                                 "mwait",
                                 "monitorx",
                                 "vmcall",
                                 "vmmcall",
                                 "str %eax",
                                 "verw %ax",
                                 "fxsave (%rsp)",
                                 "xsave (%rsp)",
                                 "serialize",
                                 "tpause %eax"}) {
    EXPECT_THAT(error_of(".macro m\n" + text + "\n.endm\nm"), HasSubstr("is privileged")) << text;
  }
}

TEST_F(ToolchainTest, AcceptsWhatNeedsNoHook) {
  EXPECT_EQ(error_of("endbr64; int3; cld; lahf; mov %ds, %eax; nopl (%rax); prefetchw (%rax)\n"
                     "prefetcht0 (%rax); clflush (%rax); clwb (%rax); lea (%rax), %rax; leave\n"
                     "ds incl 8(%rbp); mov (%r13), %eax; mfence; ret"),
            "");
  EXPECT_EQ(error_of("lsl %eax, %eax; rdpru; umwait %eax; vmlaunch"), "") << "these get a trap";
}

TEST_F(ToolchainTest, InstrumentsRepeatedAndConditionalBlocks) {
  EXPECT_EQ(error_of(".rept 3; incl (%rax); .endr; .if 0; hlt; .else; rdmsr; .endif\n"
                     "movabsq 0x123456789a, %rax; repne scasb"),
            "");
}

TEST_F(ToolchainTest, PassesOnTheToolsMessages) {
  EXPECT_THAT(error_of("frobnicate"), HasSubstr("frobnicate"));
  write_file(scratch_.path() / "bad.c", "int f(void) { return undeclared; }");
  EXPECT_THAT([this] { compile(scratch_.path() / "bad.c", Role::driver, {}, object_); },
              ThrowsMessage<BuildError>(HasSubstr("bad.c:1")));
}

TEST_F(ToolchainTest, LinksReproduciblyWithTheRequestsSectionsFirst) {
  assemble(".data; .quad missing; .section .initcall1.init, \"a\"; entry: .quad 0", Role::driver,
           object_);
  LinkRequest request{.objects = {object_},
                      .sections = ".calls : { first = .; *(.initcall1.init) }",
                      .cache = directory_ / "cache",
                      .output = directory_ / "one"};
  link(request);
  request.cache = directory_ / "other cache";
  request.output = directory_ / "two";
  link(request);
  const ElfFile image(request.output);
  EXPECT_TRUE(image.bytes() == read_file(directory_ / "one"));
  std::vector<std::string_view> at_base;
  for (const ElfFile::Symbol& symbol : image.symbols()) {
    if (symbol.address == PMUSIM_IMAGE_BASE) {
      at_base.push_back(symbol.name);
    }
  }
  EXPECT_THAT(at_base, testing::UnorderedElementsAre("first", "entry"));
}

TEST_F(ToolchainTest, LeavesEqualHeadersAlone) {
  const std::filesystem::path header = directory_ / "pmusim_runtime.h";
  write_headers(directory_);
  last_write_time(header, std::filesystem::file_time_type());
  write_headers(directory_);
  EXPECT_TRUE(last_write_time(header) == std::filesystem::file_time_type());
  write_file(header, "changed");
  write_headers(directory_);
  EXPECT_THAT(read_file(header), HasSubstr("pmusim_host_call"));
}

}  // namespace
}  // namespace pmusim::toolchain
