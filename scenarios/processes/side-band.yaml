about: Forks, names, mappings, switches and exits each leave their record.
cpu: skylake-x
tasks: [main, child]

events:
  A:
    event: dummy
    cpu: 0
    period: 1
    attr: {task: 1, comm: 1, comm_exec: 1, mmap: 1, mmap2: 1, mmap_data: 1, context_switch: 1, sample_id_all: 1}

steps:
  - fork: child
  - exec: child
  - rename: child
  - map: child
  - exit: child
