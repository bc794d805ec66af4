about: Each record about a task says what the task has done.
cpu: skylake-x
cpus: 2
tasks: [main, other, child, thread]
cgroups: [made]
golden: false

events:
  whole:
    event: dummy
    pages: 4
    sample: [tid, time, cpu]
    attr: {task: 1, comm: 1, mmap: 1, mmap2: 1, mmap_data: 1, context_switch: 1, cgroup: 1, sample_id_all: 1}
  own:
    event: "branches:u"
    period: 1000
    task: main
    cpu: 0
    attr: {inherit: 1, inherit_stat: 1, task: 1, comm: 1, mmap: 1, mmap_data: 1, context_switch: 1}

steps:
  - mmap: whole
  - fork: child
  - thread: thread
  - exec: child
  - rename: thread
  - map: main
  - switch: other
  - mkdir: made
  - exit: child
  - exit: thread

cases:
  - {patch: planted-faults.cocci, fails: side-band}
