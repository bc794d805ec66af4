"""Edits that change nothing of what the perf driver does, by kind."""

import re
from collections.abc import Callable
from dataclasses import dataclass

CORE = "kernel/events/core.c"
RING = "kernel/events/ring_buffer.c"
X86 = "arch/x86/events/core.c"
X86_HEADER = "arch/x86/events/perf_event.h"
INTEL = "arch/x86/events/intel/core.c"
DS = "arch/x86/events/intel/ds.c"
AMD = "arch/x86/events/amd/core.c"
UNCORE = "arch/x86/events/amd/uncore.c"

Change = Callable[[str], str]


@dataclass(frozen=True)
class Edit:
    name: str
    file: str
    change: Change


def definition(text: str, function: str) -> re.Match[str]:
    """Its groups are the head, and the body between the braces."""
    found = re.search(
        rf"^((?:static[^\n(;]*\n)?(?:\w[^\n(;]*[ *])?{function}\([^;{{]*\)\n){{\n(.*?)^}}\n",
        text,
        re.MULTILINE | re.DOTALL,
    )
    if found is None:
        raise LookupError(f"this kernel does not define {function}")
    return found


def in_part(function: str, group: int, change: Change) -> Change:
    def apply(text: str) -> str:
        found = definition(text, function)
        return text[: found.start(group)] + change(found[group]) + text[found.end(group) :]

    return apply


def replace(pattern: str, replacement: str, count: int = 1) -> Change:
    return lambda text: re.sub(pattern, replacement, text, count=count, flags=re.MULTILINE)


def within(function: str, pattern: str, replacement: str, count: int = 1) -> Change:
    return in_part(function, 2, replace(pattern, replacement, count))


def rename(name: str) -> Change:
    return replace(rf"\b{name}\b", f"{name}_renamed", 0)


def attribute(function: str, word: str) -> Change:
    return in_part(function, 1, replace(r"^static (__always_inline |inline )?", f"static {word} "))


def first(function: str, statement: str) -> Change:
    """Adds a statement after the declarations."""
    return in_part(function, 2, lambda body: re.sub(r"\n\n", f"\n\n\t{statement}\n", body, count=1))


def delay(accesses: int) -> str:
    return f"{{ static volatile int spin; for (int turn = 0; turn < {accesses}; turn++) (void)spin; }}"


def helper(function: str, arguments: str) -> Change:
    """Moves the body into a new function that is not inlined."""

    def apply(text: str) -> str:
        found = definition(text, function)
        head = re.sub(r"^(static\s+)?((__always_)?inline )?", "static noinline ", found[1], count=1)
        inner = f"{head.replace(function, f'do_{function}')}{{\n{found[2]}}}\n\n"
        outer = f"{found[1]}{{\n\treturn do_{function}({arguments});\n}}\n"
        return text[: found.start()] + inner + outer + text[found.end() :]

    return apply


def move_to_end(function: str) -> Change:
    def apply(text: str) -> str:
        found = definition(text, function)
        return f"{text[: found.start()]}{found[1].rstrip()};\n{text[found.end() :]}\n{found[0]}"

    return apply


def swap_with_next(pattern: str) -> Change:
    return replace(rf"^(.*{pattern}.*\n)(.*\n)", r"\2\1")


EDITS = [
    Edit("comment", X86, first("x86_pmu_stop", "/* A comment moves every later line. */")),
    Edit("rename-local", X86, within("x86_perf_event_update", r"\bnew_raw_count\b", "raw", 0)),
    Edit("rename-function-core", CORE, rename("__perf_event_account_interrupt")),
    Edit("rename-function-intel", INTEL, rename("handle_pmi_common")),
    Edit("rename-function-ring", RING, rename("perf_output_put_handle")),
    Edit("rename-function-amd", AMD, rename("amd_pmu_adjust_nmi_window")),
    Edit("noinline-intel", INTEL, attribute("intel_pmu_ack_status", "noinline")),
    Edit("noinline-pebs", DS, attribute("pebs_update_threshold", "noinline")),
    Edit("noinline-amd", AMD, attribute("amd_pmu_ack_global_status", "noinline")),
    Edit("noinline-ring", RING, attribute("perf_output_get_handle", "noinline")),
    Edit("inline-core", CORE, attribute("perf_event_update_time", "__always_inline")),
    Edit("helper-update", X86, helper("x86_perf_event_update", "event")),
    Edit("helper-stop", X86, helper("x86_pmu_stop", "event, flags")),
    Edit("helper-read", INTEL, helper("intel_pmu_read_event", "event")),
    Edit("helper-amd", AMD, helper("amd_pmu_disable_event", "event")),
    Edit("move-x86", X86, move_to_end("x86_pmu_disable")),
    Edit("move-intel", INTEL, move_to_end("intel_pmu_disable_fixed")),
    Edit("slow-update", X86, first("x86_perf_event_update", delay(3))),
    Edit("slow-set-period", X86, first("x86_perf_event_set_period", delay(40))),
    Edit("slow-handler-intel", INTEL, first("intel_pmu_handle_irq", delay(150))),
    Edit("slow-handler-amd", AMD, first("amd_pmu_v2_handle_irq", delay(17))),
    Edit("slow-drain", DS, first("intel_pmu_drain_pebs_icl", delay(9))),
    Edit("slow-clock", CORE, first("cpu_clock_event_update", delay(5))),
    Edit("assertion-core", CORE, first("__perf_event_account_interrupt", "WARN_ON_ONCE(!event->ctx);")),
    Edit("barrier-pebs", DS, first("intel_pmu_pebs_disable", "barrier();")),
    Edit("read-once", X86, within("x86_pmu_disable", r"!(cpuc->enabled)", r"!READ_ONCE(\1)")),
    Edit("write-once", DS, within("pebs_update_threshold", r"(ds->\w+) = (threshold);", r"WRITE_ONCE(\1, \2);")),
    Edit("drop-unlikely", X86, within("x86_perf_event_set_period", r"unlikely\((left <= 0)\)", r"\1")),
    Edit("swap-statements", X86, in_part("x86_pmu_disable", 2, swap_with_next("n_added"))),
    Edit("delete-shadow", INTEL, within("intel_pmu_disable_fixed", r"^\t\tstruct cpu_hw_events.*\n\n", "")),
    Edit("arithmetic-uncore", UNCORE, within("amd_uncore_read", r"delta >>= (\w+);", r"delta /= 1LL << \1;")),
    Edit("table-order", INTEL, replace(r"(intel_skl_event_constraints\[\] = \{\n)(.*\n)(.*\n)", r"\1\3\2")),
    Edit("macro-amd", AMD, replace(r"(define AMD_MERGE_EVENT_ENABLE .*) \| ", r"\1 + ")),
    Edit("struct-padding", X86_HEADER, replace(r"^(struct cpu_hw_events \{\n)", r"\1\tu64 padding[3];\n")),
]
