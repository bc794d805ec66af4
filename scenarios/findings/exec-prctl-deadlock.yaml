# Stock Linux 7.3.11 fails `no-hang`: prctl() holds its caller's perf_event_mutex and waits for the
# context's mutex, which the exec holds while it waits for the first.
# It rests on no hardware assumption.
about: An exec removes a remove_on_exec event while its owner enables all of its events.
cpu: skylake-x
cpus: 2
golden: false
tasks: [main, other]

events:
  A: {event: task-clock, task: other, attr: {remove_on_exec: 1}}

steps:
  - prctl: enable
    during:
      - at: {in: perf_event_ctx_lock_nested, before: entry}
        do: [{exec: other, cpu: 1}]

fails: no-hang
seen-on: 7.3.11
