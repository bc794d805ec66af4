# A task moves 3 MiB and 100 bytes in one L3 and 5 MiB and 100 bytes in another, 1 MiB of it local.
# Each domain holds back the 36 bytes that do not make a unit. CPU 8's own event gets the 7 MiB
# that move there while the task is away or its events are off.
about: Counts follow a task across L3 domains, and a task's group goes before its CPU's.
cpu: zen2
cpus: 10
driver: resctrl

events:
  total: {event: "resctrl/mbm_total_bytes/", task: main}
  local: {event: "resctrl/mbm_local_bytes/", task: main}
  processor: {event: "resctrl/mbm_total_bytes/", cpu: 8}

steps:
  - count: {total: 3145828, processor: 4MiB}
  - {switch: main, cpu: 8}
  - count: {total: 4194404, local: 1MiB}
  - {read: total, cpu: 0}
  - expect: {total.read: 8388736, total.truth: 8388808}
  - disable: total
  - count: {local: 2MiB}
  - disable: local
  - count: {total: 3MiB}
  - enable: total
  - read: total
  - read: local
  - read: processor
  - expect: {total.read: 8388736, local.read: 3MiB, processor.read: 7MiB}
  # The second domain's worker moves to CPU 9.
  - {switch: main, cpu: 9}
  - offline: 8
  - tick: 2
  - count: {total: 1MiB}
  - read: total
  - expect: {total.read: 9437312}
