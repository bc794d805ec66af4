/* Makes the program count its instructions and branches down, and stop when either runs out. */
#include <pub_tool_basics.h>
/* The rest need the first. */
#include <pub_tool_machine.h>

#include "tool.h"

/* Private to Valgrind. */
extern VexControl vex_control;
void VG_(discard_translations)(Addr start, ULong size, const HChar* who);

struct progress progress;
struct tool_branch taken[TOOL_MOST_BYTES / sizeof(struct tool_branch)];
UInt taken_count;
static enum tool_care care;

/* Exact stops are several times slower, as all registers must be up to date at each instruction. */
void take_care_from_now_on(enum tool_care wanted) {
  if (wanted > care) {
    care = wanted;
    vex_control.iropt_register_updates_default = VexRegUpdAllregsAtEachInsn;
    VG_(discard_translations)(0, ~0ULL >> 1, "pmusim");
  }
}

enum kind { PLAIN, BRANCH, REPEATED, CPUID, RDTSC, RDTSCP, RDPMC };

static Bool is_prefix(UChar byte) {
  return (byte & 0xf0) == 0x40 || (byte & 0xe7) == 0x26 || (byte & 0xfc) == 0x64 || byte == 0xf0 ||
         byte == 0xf2 || byte == 0xf3;
}

static enum kind kind_of(Addr address) {
  const UChar* code = (const UChar*)address; /* NOLINT(performance-no-int-to-ptr) */
  Bool repeats = False;

  for (; is_prefix(*code); code++) {
    repeats = repeats || *code == 0xf2 || *code == 0xf3;
  }
  if (code[0] == 0x0f) {
    return (code[1] & 0xf0) == 0x80             ? BRANCH
           : code[1] == 0xa2                    ? CPUID
           : code[1] == 0x31                    ? RDTSC
           : code[1] == 0x33                    ? RDPMC
           : code[1] == 0x01 && code[2] == 0xf9 ? RDTSCP
                                                : PLAIN;
  }
  if (repeats && code[0] >= 0xa4 && code[0] <= 0xaf) {
    return REPEATED;
  }
  /* Conditional jumps, loops, returns, and calls and jumps that are direct or not. */
  return (code[0] & 0xf0) == 0x70 || (code[0] & 0xfc) == 0xe0 || (code[0] & 0xfe) == 0xc2 ||
                 (code[0] & 0xfe) == 0xe8 || code[0] == 0xeb ||
                 (code[0] == 0xff && (code[1] >> 3 & 7) >= 2 && (code[1] >> 3 & 7) <= 5)
             ? BRANCH
             : PLAIN;
}

static ULong kind_of_branch(Addr address) {
  enum { CONDITIONAL, INDIRECT_JUMP, JUMP, INDIRECT_CALL, CALL, RETURN };
  const UChar* code = (const UChar*)address; /* NOLINT(performance-no-int-to-ptr) */

  while (is_prefix(*code)) {
    code++;
  }
  if (code[0] == 0xff) {
    return (code[1] >> 3 & 7) < 4 ? INDIRECT_CALL : INDIRECT_JUMP;
  }
  return code[0] == 0xe8                      ? CALL
         : code[0] == 0xe9 || code[0] == 0xeb ? JUMP
         : (code[0] & 0xfe) == 0xc2           ? RETURN
                                              : CONDITIONAL;
}

static void note_branch(ULong from, ULong to, ULong kind) {
  if (taken_count < sizeof(taken) / sizeof(taken[0])) {
    taken[taken_count++] = (struct tool_branch){from, to, kind};
  }
}

/* A block that is being written. */
struct writer {
  IRSB* block;
  Addr address; /* of the instruction at hand */
  Addr next;    /* of the one after it */
  enum kind kind;
  Bool is_counted;
  ULong instructions; /* that have retired and are not subtracted yet */
  ULong branches;
};

static IRExpr* word(ULong value) {
  return IRExpr_Const(IRConst_U64(value));
}

static IRExpr* value_of(struct writer* out, IRExpr* expression) {
  const IRTemp temporary =
      newIRTemp(out->block->tyenv, typeOfIRExpr(out->block->tyenv, expression));

  addStmtToIRSB(out->block, IRStmt_WrTmp(temporary, expression));
  return IRExpr_RdTmp(temporary);
}

static IRExpr* load(struct writer* out, const void* variable) {
  return value_of(out, IRExpr_Load(Iend_LE, Ity_I64, word((Addr)variable)));
}

static void store(struct writer* out, void* variable, IRExpr* value) {
  addStmtToIRSB(out->block, IRStmt_Store(Iend_LE, word((Addr)variable), value));
}

static void subtract(struct writer* out, Long* variable, IRExpr* amount) {
  store(out, variable, value_of(out, IRExpr_Binop(Iop_Sub64, load(out, variable), amount)));
}

static void settle(struct writer* out) {
  if (out->instructions) {
    subtract(out, &progress.instructions, word(out->instructions));
  }
  if (out->branches) {
    subtract(out, &progress.branches, word(out->branches));
  }
  out->instructions = out->branches = 0;
}

static void retire(struct writer* out) {
  if (!out->is_counted) {
    out->is_counted = True;
    out->instructions++;
    out->branches += out->kind == BRANCH;
  }
}

/* `guard` may be NULL. A branch to the next instruction is not taken. */
static void note_if_taken(struct writer* out, IRExpr* target, IRExpr* guard) {
  const Bool goes_on = target->tag == Iex_Const && target->Iex.Const.con->Ico.U64 == out->next;

  if (care == TOOL_WITH_BRANCHES && out->kind == BRANCH && !goes_on) {
    IRDirty* call = unsafeIRDirty_0_N(
        0, "note_branch", note_branch,
        mkIRExprVec_3(word(out->address), target, word(kind_of_branch(out->address))));

    call->guard = guard ?: call->guard;
    addStmtToIRSB(out->block, IRStmt_Dirty(call));
  }
}

/* To Valgrind, a stop looks like a system call. */
static void stop_if_spent(struct writer* out, const Long* variable) {
  IRExpr* is_spent = value_of(out, IRExpr_Binop(Iop_CmpLE64S, load(out, variable), word(0)));

  addStmtToIRSB(out->block, IRStmt_Exit(is_spent, Ijk_Sys_syscall, IRConst_U64(out->address),
                                        offsetof(VexGuestAMD64State, guest_RIP)));
}

static void begin_instruction(struct writer* out, Addr address, Bool is_first) {
  const Bool follows_branch = is_first || out->kind == BRANCH;

  retire(out);
  out->address = address;
  out->kind = kind_of(address);
  out->is_counted = False;
  if (is_first || care >= TOOL_EXACTLY) {
    settle(out);
    stop_if_spent(out, &progress.instructions);
  }
  if (care >= TOOL_EXACTLY) {
    if (follows_branch) {
      stop_if_spent(out, &progress.branches);
    }
    store(out, &progress.retired_ip, word(address));
  }
}

/* Valgrind goes through a repeated string instruction once for each round. It retires once. */
static void before_exit(struct writer* out, const IRStmt* exit) {
  if (out->kind == REPEATED && exit->Ist.Exit.dst->Ico.U64 != out->address) {
    subtract(out, &progress.instructions,
             value_of(out, IRExpr_Unop(Iop_1Uto64, exit->Ist.Exit.guard)));
  } else if (out->kind != REPEATED) {
    retire(out);
  }
  if (exit->Ist.Exit.jk == Ijk_Boring) {
    note_if_taken(out, IRExpr_Const(exit->Ist.Exit.dst), exit->Ist.Exit.guard);
  }
  settle(out);
}

static ULong read_time(void) {
  return ask(TOOL_ASKS_TIME, NULL)[0];
}

static void read_time_and_cpu(VexGuestAMD64State* guest) {
  const long* answer = ask(TOOL_ASKS_TIME, NULL);

  guest->guest_RAX = (UInt)answer[0];
  guest->guest_RDX = (ULong)answer[0] >> 32;
  guest->guest_RCX = answer[1];
}

static void identify(VexGuestAMD64State* guest, ULong leaf, ULong subleaf) {
  const long details[] = {(UInt)leaf,
                          (UInt)subleaf,
                          (UInt)guest->guest_RAX,
                          (UInt)guest->guest_RBX,
                          (UInt)guest->guest_RCX,
                          (UInt)guest->guest_RDX};
  const long* answer = ask(TOOL_ASKS_CPUID, details);

  guest->guest_RAX = answer[0];
  guest->guest_RBX = answer[1];
  guest->guest_RCX = answer[2];
  guest->guest_RDX = answer[3];
}

/* Valgrind has a helper for each of these instructions, which already says what it changes. */
static void add_helper(struct writer* out, IRStmt* statement) {
  IRDirty* own = statement->Ist.Dirty.details;

  if (out->kind == CPUID) {
    IRExpr* leaf = value_of(out, IRExpr_Get(offsetof(VexGuestAMD64State, guest_RAX), Ity_I64));
    IRExpr* subleaf = value_of(out, IRExpr_Get(offsetof(VexGuestAMD64State, guest_RCX), Ity_I64));

    addStmtToIRSB(out->block, deepCopyIRStmt(statement));
    own->cee = mkIRCallee(0, "identify", identify);
    own->args = mkIRExprVec_3(IRExpr_GSPTR(), leaf, subleaf);
  } else if (out->kind == RDTSC || out->kind == RDTSCP) {
    settle(out);
    own->cee =
        mkIRCallee(0, "time", out->kind == RDTSC ? (void*)read_time : (void*)read_time_and_cpu);
  }
  addStmtToIRSB(out->block, statement);
}

static void end_block(struct writer* out) {
  IRSB* block = out->block;
  const Bool repeats = out->kind == REPEATED && block->next->tag == Iex_Const &&
                       block->next->Iex.Const.con->Ico.U64 == out->address;

  if (block->jumpkind == Ijk_Sys_syscall) {
    store(out, &progress.reason, word(TOOL_AT_SYSTEM_CALL));
  } else if (block->jumpkind == Ijk_NoDecode && out->kind == RDPMC) {
    store(out, &progress.reason, word(TOOL_AT_RDPMC));
    block->jumpkind = Ijk_Sys_syscall;
    block->next = word(out->address + 2);
  }
  note_if_taken(out, block->next, NULL);
  if (!repeats && block->jumpkind != Ijk_NoDecode) {
    retire(out);
  }
  settle(out);
}

IRSB* instrument(VgCallbackClosure* closure UNUSED, IRSB* block,
                 const VexGuestLayout* layout UNUSED, const VexGuestExtents* extents UNUSED,
                 const VexArchInfo* host UNUSED, IRType guest_word UNUSED,
                 IRType host_word UNUSED) {
  struct writer out = {.block = deepCopyIRSBExceptStmts(block), .is_counted = True};

  for (Int i = 0; i < block->stmts_used; i++) {
    IRStmt* statement = block->stmts[i];

    if (statement->tag == Ist_Dirty) {
      add_helper(&out, statement);
      continue;
    }
    if (statement->tag == Ist_IMark) {
      begin_instruction(&out, statement->Ist.IMark.addr, out.address == 0);
      out.next = out.address + statement->Ist.IMark.len;
    } else if (statement->tag == Ist_Exit) {
      before_exit(&out, statement);
    }
    addStmtToIRSB(out.block, statement);
  }
  end_block(&out);
  return out.block;
}
