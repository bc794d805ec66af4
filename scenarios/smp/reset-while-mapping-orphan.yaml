about: An event whose task has exited is reset while another CPU maps it.
cpu: lunarlake
cpus: 2
with-fixes: true
golden: false

events:
  B: {event: task-clock, task: main}

steps:
  - exit: main
  - mmap: B
    cpu: 1
    during:
      - at: {in: perf_event_update_userpage, after: "text userpg = rb->user_page"}
        do: [{reset: B}]
