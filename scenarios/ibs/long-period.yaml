about: A period that the fetch sampler cannot hold takes several interrupts for one sample.
cpu: zen4

events:
  F: {event: "ibs_fetch//", period: 2621440}

steps:
  - count: {F: 8000000}
  - expect: {F.samples: 3, nmis: 9}
