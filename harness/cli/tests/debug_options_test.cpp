// What a kernel with debug options would say: context, locks, races and uninitialised memory. One
// patched kernel serves all of these: an event's period picks what it does wrong.
#include "harness/cli/tests/kernel_test.h"

namespace pmusim {
namespace {

struct Fault {
  std::string_view code;
  std::string_view says;
};

constexpr auto kInARead = std::to_array<Fault>({
    {"rcu_read_lock(); mutex_lock(&one); mutex_unlock(&one); rcu_read_unlock();",
     "mutex_lock() inside rcu_read_lock()"},
    {"rcu_read_lock(); kfree(kmalloc(8, GFP_KERNEL)); rcu_read_unlock();",
     "may block inside rcu_read_lock()"},
    {"local_irq_disable(); might_sleep(); local_irq_enable();", "might_sleep() in atomic context"},
    {"local_irq_disable(); irq_work_sync(&event->pending_irq); local_irq_enable();",
     "irq_work_sync() in atomic context"},
    {"local_irq_disable(); static_branch_enable(&key); local_irq_enable();",
     "a static key's change in atomic context"},
    {"lockdep_assert_held(&event->ctx->lock);",
     "lockdep_assert_held(&event->ctx->lock) does not hold"},
    {"lockdep_assert_held(&one);", "lockdep_assert_held(&one) does not hold"},
    {"local_irq_disable(); lockdep_assert_irqs_enabled(); local_irq_enable();",
     "lockdep_assert_irqs_enabled() does not hold"},
    {"kept = rcu_dereference(event->rb);", "suspicious rcu_dereference_check() usage"},
    {"nest(&one, &two); nest(&two, &one);",
     "one is taken under two, and has been in the other order"},
    {"nest(&one, &event->mmap_mutex); nest(&event->mmap_mutex, &one);",
     "one is taken under &event->mmap_mutex"},
    {"raw_spin_lock(&spin); raw_spin_unlock(&spin); irq_work_queue(&locker);",
     "spin is taken in an interrupt, and also with interrupts on"},
    {"irq_work_queue(&enabler);", "handler has turned interrupts on"},
    {"seen = smp_processor_id();", "is used in preemptible code"},
    {"mutex_lock(&one);", "return to user mode with one held"},
    {"start_timer(); hrtimer_forward(&timer, KTIME_MAX / 2, 1000);",
     "hrtimer_forward() of a timer that is queued"},
});
constexpr auto kInAnNmi = std::to_array<Fault>({
    {"wake_up_all(&event->waitq);", "wake_up() in an NMI"},
    {"hrtimer_try_to_cancel(&timer);", "cancelling an hrtimer in an NMI"},
    {"kfree(kmalloc(8, GFP_ATOMIC));", "an allocation in an NMI"},
    {"irq_work_queue_on(&locker, 1);", "for another CPU in an NMI"},
});

enum Period {
  kFirstInARead = 1000,
  kFirstInAnNmi = 1100,
  kAllIsRight = 1200,
  kPlainIncrement,
  kPlainRead,
  kMarkedRead,
  kMeantRace,
  kLockedIncrement,
  kLocalIncrement,
  kUninitialisedPointer,
  kUninitialisedValue,
  kUnmatchedUse,
  kLeakOnFailure,
  kKernelAddress,
  kLongSample,
  kEndlessTimer,
  kInterruptsLeftOff,
  kIndexPastTheEnd,
  kShiftTooFar,
};

constexpr const char* kFaultyCode = R"(
static DEFINE_MUTEX(one);
static DEFINE_MUTEX(two);
static DEFINE_RAW_SPINLOCK(spin);
static DEFINE_STATIC_KEY_FALSE(key);
static struct hrtimer timer;
static void *volatile kept;
static volatile long seen;
static long shared;
static long unmarked;
static local_t local;
static atomic_t atomic;
static long table[4];

static void lock_spin(struct irq_work *work) { raw_spin_lock(&spin); raw_spin_unlock(&spin); }
static DEFINE_IRQ_WORK(locker, lock_spin);
static void turn_on(struct irq_work *work) { local_irq_enable(); }
static DEFINE_IRQ_WORK(enabler, turn_on);
static enum hrtimer_restart again;
static enum hrtimer_restart expire(struct hrtimer *unused) { return again; }
static void start_timer(void)
{
	hrtimer_setup(&timer, expire, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	hrtimer_start(&timer, NSEC_PER_SEC, HRTIMER_MODE_REL);
}
static void nest(struct mutex *outer, struct mutex *inner)
{
	mutex_lock(outer); mutex_lock(inner); mutex_unlock(inner); mutex_unlock(outer);
}

static noinline void go_wrong_in_nmi(struct perf_event *event, struct perf_sample_data *data)
{
	switch (event->attr.sample_period) {
	IN_AN_NMI
	case 1206: local_inc(&local); atomic_inc(&atomic); break;
	case 1211: data->period = 0xffffffff81000000; break;
	case 1212: data->dyn_size += 8; break;
	case 1208: data->period = *(volatile u64 *)READ_ONCE(shared); break;
	}
}

static noinline void go_wrong(struct perf_event *event)
{
	bool writes = raw_smp_processor_id() == 1;
	void *block;

	switch (event->attr.sample_period) {
	IN_A_READ
	case 1101: start_timer(); break;
	case 1200:
		nest(&one, &two); nest(&one, &two);
		mutex_lock(&one); lockdep_assert_held(&one); might_sleep(); mutex_unlock(&one);
		rcu_read_lock(); kept = rcu_dereference(event->rb); rcu_read_unlock();
		break;
	case 1201: shared++; break;
	case 1202: if (writes) WRITE_ONCE(unmarked, 1); else seen = unmarked; break;
	case 1203: if (writes) WRITE_ONCE(shared, 1); else seen = READ_ONCE(shared); break;
	case 1204: data_race(shared++); break;
	case 1205: mutex_lock(&one); shared++; mutex_unlock(&one); break;
	case 1206: local_inc(&local); WARN_ON(atomic_inc_return(&atomic) > local_read(&local)); break;
	case 1207: kept = kmalloc(8, GFP_KERNEL); seen = **(long **)kept; break;
	case 1208: WRITE_ONCE(shared, (long)kmalloc(8, GFP_KERNEL)); break;
	case 1213: again = HRTIMER_RESTART; start_timer(); break;
	case 1215: seen = 4; table[seen]++; seen = table[0]; break;
	case 1216: seen = 32; seen = 1U << seen; break;
	case 1209: atomic_inc(&nr_task_events); break;
	case 1210:
		kept = kmalloc(24, GFP_KERNEL);
		mutex_lock(&one); mutex_unlock(&one);
		block = kmalloc(8, GFP_KERNEL);
		if (block)
			kfree(kept);
		kfree(block);
		kept = NULL;
		break;
	}
}
)";

std::string cases_of(std::span<const Fault> faults, int first) {
  std::string cases;
  for (const Fault& fault : faults) {
    cases += fmt::format("case {}: {} break;\n", first++, fault.code);
  }
  return cases;
}

class DebugOptions : public KernelTest {
 protected:
  Words command(const std::string& name, int period, std::string_view steps) const {
    const std::string scenario = fmt::format(
        "cpu: skylake-x\ncpus: 2\nevents:\n"
        "  A: {{event: 'branches:u', period: {0}, sample: [period]}}\n"
        "  B: {{event: 'branches:u', period: {0}, cpu: 1}}\nsteps: {1}\n"
        "explore: {{preemptions: 1}}\n",
        period, steps);
    return {name, write("s.yaml", scenario), "--patch", diff_};
  }
  Words read_and_overflow(int period) const {
    return command("run", period, "[read: A, overflow: A]");
  }
  Words two_reads(int period) const {
    return command("explore", period, "[parallel: {0: [read: A], 1: [read: B]}]");
  }
  std::string message(const Words& words, std::string_view check) const {
    return text_at(violation_of(object(1, words), check), "/message");
  }

 private:
  std::string faulty_diff() const {
    const std::string file = "kernel/events/core.c";
    std::string code = kFaultyCode;
    const auto put = [&](std::string_view mark, const std::string& cases) {
      code.replace(code.find(mark), mark.size(), cases);
    };
    put("IN_A_READ", cases_of(kInARead, kFirstInARead));
    put("IN_AN_NMI", cases_of(kInAnNmi, kFirstInAnNmi));
    std::string core = stock(file);
    core.insert(core.find("\nstatic void free_ctx("), code);
    insert_code(core, "perf_read_one(struct perf_event *event,",
                "values[n++] = ", "go_wrong(event);\n\t");
    insert_code(core, "int perf_event_overflow(struct", "return ",
                "go_wrong_in_nmi(event, data);\n\t");
    insert_code(core, "\nperf_read(struct file", "return ret;\n}",
                "if (event->attr.sample_period == 1214) local_irq_disable();\n\t");
    return write("faults.diff", diff_of(file, stock(file), core));
  }

  const std::string diff_ = faulty_diff();
};

TEST_F(DebugOptions, AnIndexOrAShiftOutOfBoundsIsACrash) {
  EXPECT_THAT(message(read_and_overflow(kIndexPastTheEnd), "no-crash"),
              HasSubstr("index 4 is outside an array of type 'long int [4]'"));
  EXPECT_THAT(message(read_and_overflow(kShiftTooFar), "no-crash"),
              HasSubstr("shift of a value of 32 bits by 32 places"));
}

TEST_F(DebugOptions, EachBrokenRuleWarns) {
  for (const auto& [faults, first] :
       {std::pair<std::span<const Fault>, int>{kInARead, kFirstInARead},
        {kInAnNmi, kFirstInAnNmi}}) {
    for (int period = first; const Fault& fault : faults) {
      EXPECT_THAT(message(read_and_overflow(period++), "no-warn"), HasSubstr(fault.says));
    }
  }
  EXPECT_THAT(message(read_and_overflow(kInterruptsLeftOff), "no-warn"),
              HasSubstr("user mode with interrupts off"));
  EXPECT_THAT(pmusim(read_and_overflow(kAllIsRight)), ExitsWith(0));
}

TEST_F(DebugOptions, ARaceComesWithBothStacks) {
  const json::value race = violation_of(object(1, two_reads(kPlainIncrement)), "no-race");
  EXPECT_THAT(text_at(race, "/message"), HasSubstr("read-modify-write in go_wrong"));
  EXPECT_THAT(text_at(race, "/backtrace/0"), StartsWith("go_wrong"));
  EXPECT_THAT(text_at(race, "/changed/0"), StartsWith("go_wrong"));
  EXPECT_THAT(message(two_reads(kPlainRead), "no-race"), HasSubstr("a plain read in go_wrong"));
}

TEST_F(DebugOptions, AMarkingOrALockIsNoRace) {
  for (const Period period : {kMarkedRead, kMeantRace, kLockedIncrement}) {
    EXPECT_THAT(pmusim(two_reads(period)), ExitsWith(0)) << period;
  }
}

TEST_F(DebugOptions, AnotherCpuSplitsAnUnlockedIncrementButAnNmiDoesNot) {
  const CommandResult split = pmusim(two_reads(kLocalIncrement));
  EXPECT_THAT(unwrapped(split.output), AllOf(HasSubstr("no-warn"), HasSubstr("inside: true")));
  const Words interrupted =
      command("run", kLocalIncrement, "[{read: A, during: [{at: anywhere, do: [overflow: A]}]}]");
  EXPECT_THAT(pmusim(interrupted), ExitsWith(0));
}

TEST_F(DebugOptions, UninitialisedMemoryShowsWhereItIsUsed) {
  EXPECT_EQ(message(read_and_overflow(kUninitialisedPointer), "no-crash"),
            "use of an uninitialised pointer");
  EXPECT_THAT(message(read_and_overflow(kUninitialisedValue), "no-uninit"),
              HasSubstr("of a sample of A"));
}

TEST_F(DebugOptions, ASampleIsInspectedWordByWord) {
  EXPECT_THAT(message(read_and_overflow(kKernelAddress), "no-disclosure"),
              HasSubstr("is a kernel address"));
  EXPECT_THAT(message(read_and_overflow(kLongSample), "record-format"),
              HasSubstr("longer than its fields"));
}

TEST_F(DebugOptions, NoTimerOutlastsTheEvents) {
  EXPECT_THAT(message(read_and_overflow(kEndlessTimer), "no-leak"), StartsWith("a timer goes on"));
}

TEST_F(DebugOptions, ACountOfUsersEndsAtZero) {
  EXPECT_THAT(message(read_and_overflow(kUnmatchedUse), "no-leak"),
              StartsWith("nr_task_events is 1"));
}

TEST_F(DebugOptions, ASearchFailsEachAllocationInTurn) {
  EXPECT_THAT(pmusim(read_and_overflow(kLeakOnFailure)), ExitsWith(0));
  const Words failing = command("run", kLeakOnFailure,
                                "[{read: A, during: [{at: anywhere, do: [fail: allocation]}]}]");
  EXPECT_THAT(message(failing, "no-leak"), StartsWith("24 bytes"));
}

TEST_F(DebugOptions, AFailureThatNothingMeetsIsNoEvidence) {
  const Words idle =
      command("run", kAllIsRight, "[{read: A, during: [{at: anywhere, do: [fail: mapping]}]}]");
  EXPECT_THAT(text_at(object(3, idle), "/reason"), HasSubstr("met no such request"));
}

}  // namespace
}  // namespace pmusim
