# Stock Linux 7.3.8 fails `exact`: A is 6000 when the truth is 3000. The ioctl stores the new period
# and only then drains, so each waiting record is counted at the new period.
# It rests on no hardware assumption.
about: The period of a large-PEBS event changes while records wait in the buffer.
cpu: skylake-x

events:
  A: {event: "r81d0:upp", period: 1000}

steps:
  - repeat: {times: 3, steps: [{assist: A}]}
  - period: {A: 2000}

fails: exact

cases:
  - {patch: [fixes/drain-before-new-period.cocci], fails: none}
