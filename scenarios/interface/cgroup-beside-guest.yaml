about: The times of a cgroup's and a task's events leave out a mediated guest's.
cpu: sapphirerapids
needs: mediated-pmu
cgroups: [a, a/b]
golden: false

events:
  inner: {event: "branches:uH", cgroup: a/b}
  outer: {event: "branches:uH", cgroup: a}
  own: {event: "branches:uH", task: main}

steps:
  - move: {main: a/b}
  - repeat:
      times: 2
      steps:
        - run: {cycles: 50us, rates: {own: 0.01}}
        - vm: mediated
        - run: {cycles: 70us, rates: {own: 0.01}}
        - read: inner
        - read: own
        - run: {cycles: 30us, rates: {own: 0.01}}
        - vm: exit
        - read: inner
        - read: outer
        - read: own
