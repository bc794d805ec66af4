about: A record raises no PMI, as an earlier one is still on its way, and is sampled in the next task.
cpu: lunarlake
cpus: [atom]
with-fixes: true
hardware: {pmi-skid: 1, threshold-pmi: when-clear}
tasks: [main, other]
golden: false

events:
  C: {event: "cpu_atom/instructions/up", period: 100, sample: [tid]}
  O: {event: "cpu_atom/event=0xd0,umask=0xf/up", freq: 1}

steps:
  - overflow: C
  - pmi: hold
  - run: {cycles: 5e6}
  - assist: C
  - switch: other
