about: A task exits while another CPU opens an event for it.
cpu: zen3
cpus: 2
golden: false

events:
  A: {event: "mem:0/2:w", task: main, start: closed}

steps:
  - open: A
    cpu: 1
    returns: ESRCH
    during:
      - at: {in: find_get_context, after: "call mutex_lock"}
        do: [{exit: main}]
