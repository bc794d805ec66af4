about: The driver discards the samples that a filter excludes.
cpu: zen5

events:
  K: {event: "ibs_op/swfilt=1/k", period: 20000}
  L: {event: "ibs_op/ldlat=256/", period: 20000, sample: [ip, weight, data_src], start: closed}
  S: {event: "ibs_op/ldlat=300/", period: 20000, start: closed}

steps:
  - run: {cycles: 110000}
  - expect: {K.samples: 0}
  - count: {K: 100000}
  - expect: {K.samples: 5}
  - close: K
  - open: L
  - count: {L: 110000}
  - expect: {L.samples: 5}
  - close: L
  - open: S
  - count: {S: 110000}
  - expect: {S.samples: 0}
