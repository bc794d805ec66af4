# Stock Linux 7.3.8 fails `exact`: `switches` counts a switch of the other task. Opening a hardware
# member moves the group, and the task is preempted after the leader has left its context. Nothing
# then stops the member. It rests on no hardware assumption.
about: A task is preempted while its software group moves to the hardware PMU.
cpu: skylake-x
tasks: [main, other]
golden: false

events:
  faults: {event: page-faults, task: main}
  switches: {event: context-switches, group: faults}
  A: {event: branches, group: faults, start: closed}

steps:
  - open: A
    during:
      - at: {in: list_del_event, before: entry}
        do: [{switch: other}]

fails: exact
seen-on: 7.3.8
