about: An ioctl that holds the last reference to another event frees it only as it returns.
cpu: zen4
cpus: 2
golden: false

events:
  C: {event: dummy}
  E: {event: context-switches}

steps:
  - ioctl: {C: SET_OUTPUT, arg: E}
    returns: EINVAL
    during:
      - at: {in: mutex_lock_double, before: entry}
        do: [{close: E, cpu: 1}]
