# Stock Linux 7.3.8 fails `exact`: A ends at 55 when the truth is 5. The reset zeroes the count
# without bringing prev_count up to date. It rests on no hardware assumption.
about: Resetting a snapshot group's plain member does not clear it.
cpu: lunarlake
needs: [pebs-counter-snapshots]

events:
  B: {event: "r81d0:upp", period: 1000, sample: [ip, read]}
  A: {event: "branches:u", group: B}

steps:
  - count: {A: 50}
  - reset: A
  - count: {A: 5}

fails: exact

cases:
  - {patch: [fixes/read-after-drain.cocci], fails: none}
