about: A C-state counter gains only while its CPUs are idle.
cpu: sapphirerapids

events:
  C: {event: "cstate_core/c6-residency/"}
  P: {event: "cstate_pkg/c2-residency/"}

steps:
  - run: {cycles: 2ms}
  - read: C
  - expect: {C.read: 0}
  - tick: 3
  - read: C
  - read: P
  - expect: {C.read: 1000000..1125000, P.read: 4000000..4500000}
