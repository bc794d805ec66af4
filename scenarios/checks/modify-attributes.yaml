about: MODIFY_ATTRIBUTES is given the event's own attributes, and is for breakpoints only.
cpu: icelake-x

events:
  A: {event: "branches:u"}

steps:
  - {ioctl: {A: MODIFY_ATTRIBUTES}, returns: EOPNOTSUPP}
