# Stock Linux 7.3.8 fails `no-stuck`. A cgroup switch disables the last cgroup event of a PMU, and
# does not schedule the PMU's other events again.
about: A cgroup event's REFRESH runs out as its cgroup is switched out.
cpu: zen5
hardware: {pmi-skid: 1}
tasks: [main, other]
cgroups: [a]
golden: false

events:
  B: {event: "cycles:u", period: 100, cgroup: a}
  C: {event: "ref-cycles:u"}

steps:
  - move: {main: a}
  - ioctl: {B: REFRESH, arg: 1}
  - count: {C: 100}
  - switch: other
  - count: {B: 1}

fails: no-stuck
seen-on: 7.3.8
