# Stock Linux 7.3.8 fails `exact`: a member counts on while its group is throttled. Its overflow stops
# it to adjust its period, B's NMI throttles the group, and the adjustment then starts it again.
# That stop needs a period so long that eight times it is negative. A burst of faults at a low
# frequency gives one about half of the time, so there are several such members.
# It rests on no hardware assumption: B counts in the kernel.
about: An NMI throttles a group while the frequency of a member is being adjusted.
cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 1000}
golden: false

events:
  A: {event: "major-faults:u", freq: 1}
  A2: {event: "major-faults:u", freq: 2, group: A}
  A3: {event: "major-faults:u", freq: 3, group: A}
  A4: {event: "major-faults:u", freq: 4, group: A}
  A5: {event: "major-faults:u", freq: 5, group: A}
  A6: {event: "major-faults:u", freq: 6, group: A}
  B: {event: branch-misses, period: 1000, group: A}

steps:
  - tick: 2
  - count: {A: 10}
    during:
      - at: {in: perf_swevent_stop, before: entry}
        do: [{overflow: B}]

fails: exact
seen-on: 7.3.8
