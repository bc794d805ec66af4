// The run, as chart_data.cpp writes it. `at`, `begin` and `end` are instants: indexes into `cycles`.

const grouped = (number) => number.toLocaleString("en-US");
const counted = (number, noun) => `${grouped(number)} ${noun}${Number(number) === 1 ? "" : "s"}`;

function readWave(flat) {
  const points = [];
  for (let index = 0; index < flat.length; index += 2) {
    const [value, exact] = [flat[index + 1]].flat();
    points.push({ at: flat[index], value, exact });
  }
  return points;
}

const valueText = (point) => point.exact ?? grouped(point.value);

// Neighbouring accesses and stores of one function become one span.
function functionSpans(marks, entries) {
  const edges = entries.flatMap((entry) => [entry.begin, entry.end]).sort((a, b) => a - b);
  const spans = [];
  let edge = 0;
  let open = null;
  for (const mark of marks.filter((each) => each.function !== "")) {
    while (edges[edge] < mark.at) {
      ++edge;
      open = null;
    }
    if (open?.text !== mark.function) {
      open = { kind: "function", begin: mark.at - 0.5, text: mark.function };
      spans.push(open);
    }
    open.end = mark.at + 0.5;
  }
  return spans;
}

function readLane(lane, texts) {
  const spans = lane.spans.map(([kind, begin, end, depth, step, text]) => (
    { kind, begin, end, depth, step, text: texts[text] }));
  const marks = lane.marks.map(([kind, at, event, text, name, location]) => (
    { kind, at, event, text: texts[text], function: texts[name], location: texts[location] }));
  const entries = spans.filter((span) => span.kind !== "step");
  const stores = marks.filter((mark) => mark.kind === "store");
  for (const entry of entries) {
    const index = lastUpTo(stores, entry.begin) + 1;
    entry.storesIn = stores[index]?.at < entry.end ? stores[index].function : undefined;
  }
  return {
    cpu: lane.cpu, marks, entries,
    steps: spans.filter((span) => span.kind === "step"),
    functions: functionSpans(marks, entries),
    pmi: readWave(lane.pmi), records: readWave(lane.records),
    bytes: readWave(lane.bytes), threshold: readWave(lane.threshold),
  };
}

// The scenario's own steps, with the set-up and the end as one each.
function phasesOf(lanes, last) {
  const begins = new Map();
  for (const step of lanes.flatMap((lane) => lane.steps)) {
    begins.set(step.step, Math.min(step.begin, begins.get(step.step) ?? Infinity));
  }
  const numbers = [...begins.keys()].sort((a, b) => a - b);
  return numbers.map((step, index) => (
    { step, begin: begins.get(step), end: begins.get(numbers[index + 1]) ?? last }));
}

function readRun(data) {
  let cycle = 0n;
  const cycles = data.gaps.map((gap) => (cycle += BigInt(gap)));
  const lanes = data.lanes.map((lane) => readLane(lane, data.texts));
  const events = data.events.map((event, index) => ({
    index, name: event.name, spelling: event.spelling,
    count: readWave(event.count), truth: readWave(event.truth),
    tooHigh: readWave(event.tooHigh), reads: readWave(event.reads),
    samples: [],
  }));
  for (const mark of lanes.flatMap((lane) => lane.marks)) {
    if (mark.kind === "sample") events[mark.event].samples.push(mark);
  }
  for (const event of events) event.samples.sort((a, b) => a.at - b.at);
  return {
    cycles, lanes, events, cpus: data.cpus, pins: data.pins,
    last: cycles.length - 1,
    phases: phasesOf(lanes, cycles.length - 1),
    divergence: data.pins.find((pin) => pin.kind === "divergence"),
    isWritten: (step) => step > 0 && step <= data.steps,
  };
}

// The index of the last item whose key is not above `limit`, or -1.
function lastUpTo(items, limit, keyOf = (item) => item.at) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle]) <= limit) low = middle + 1; else high = middle;
  }
  return low - 1;
}

const pointAt = (wave, at) => wave[lastUpTo(wave, at)] ?? { value: 0 };
