// Lays out the chart: step numbers and pins, the lanes, the plots, and cycles.

const kGutter = 104;
const kHeadHeight = 19;
const kTopHeight = 40;

const kMostListed = 8;

// All of a few lanes or plots start unfolded. Of more, those with a pin do, and then the busiest.
function initiallyUnfolded(run) {
  const pinWeight = (isAt) => 1e9 * Math.max(0, ...run.pins.map((pin, index) => (isAt(pin) ? 100 - index : 0)));
  const first = (items, few, weightOf) => (
    [...items].sort((a, b) => weightOf(b) - weightOf(a)).slice(0, items.length <= few ? few : few / 2));
  return new Set([
    ...first(run.lanes, 4, (lane) => pinWeight((pin) => pin.cpu === lane.cpu) + lane.marks.length),
    ...first(run.events, 6, (event) => pinWeight((pin) => pin.event === event.index) + event.count.length),
  ]);
}

function drawPhases({ run, sheet, time }, bottom) {
  let lastX = -Infinity;
  for (const phase of run.phases) {
    const [x0, x1] = [time.clamped(phase.begin), time.clamped(phase.end)];
    if (x0 - lastX < 8 || x1 <= time.left || x0 >= time.right) continue;
    lastX = x0;
    sheet.line("rule", [[x0, kTopHeight - 16], [x0, bottom + 4]]);
    const name = run.isWritten(phase.step) ? `${phase.step}` : phase.step === 0 ? "set-up" : "end";
    if (x0 + textWidth(name) + 4 < time.right) sheet.label(x0 + 4, kTopHeight - 8, name, "strong");
  }
  sheet.text(time.left - 8, kTopHeight - 8, "step", "faint end");
}

function drawCycles({ run, sheet, time }, y) {
  const edges = run.phases.map((phase) => phase.begin).filter((at) => time.first <= at && at <= time.last);
  const regular = Array.from({ length: 8 }, (_, index) => (
    time.instantAt(time.left + (time.right - time.left) * (index + 0.1) / 8)));
  const labelled = new Set();
  let lastX = -Infinity;
  for (const at of [...edges, ...regular]) {
    const x = time.x(at);
    if (x < time.left - 0.5 || Math.abs(x - lastX) < 8 || labelled.has(run.cycles[at])) continue;
    const text = grouped(run.cycles[at]);
    if (x + textWidth(text) < time.right && sheet.label(x + 2, y + 11, text, "faint small")) {
      sheet.line("edge", [[x, y], [x, y + 6]]);
      labelled.add(run.cycles[at]);
      lastX = x;
    }
  }
  sheet.text(time.left - 8, y + 11, "cycle", "faint end");
}

function drawHead({ sheet, time }, top, title, note) {
  sheet.box("panel", 0, time.right, top, top + kHeadHeight - 1);
  const name = fitted(title, time.right / 3);
  sheet.text(4, top + kHeadHeight / 2, name, "strong");
  const x = Math.max(time.left, 1.15 * textWidth(name) + 14);
  sheet.text(x, top + kHeadHeight / 2, fitted(note, time.right - x - 330), "faint");
  return top + kHeadHeight;
}

function drawFoldableHead(view, item, top, title, note) {
  const { sheet, time, unfolded } = view;
  sheet.spot(0, time.right, top, top + kHeadHeight, () => [title, note], () => unfolded.delete(item) || unfolded.add(item));
  return drawHead(view, top, `${unfolded.has(item) ? "▾" : "▸"} ${title}`, note);
}

// Strips of a few pixels each, of which only some have room for a name.
function drawStrips(view, lanes, top, places) {
  const { sheet, time, unfolded } = view;
  const height = lanes.length > 48 ? 2 : lanes.length > 16 ? 6 : 14;
  const lanesPerName = Math.ceil(14 / height);
  lanes.forEach((lane, index) => {
    const y = top + index * height;
    drawFoldedLane(view, lane, y, y + height - (height > 2 ? 1 : 0));
    sheet.spot(0, time.right, y, y + height, () => [`CPU ${lane.cpu}`], () => unfolded.add(lane));
    if (index % lanesPerName === 0 && index + lanesPerName <= lanes.length) {
      sheet.text(time.left - 8, y + 6, `▸ CPU ${lane.cpu}`, "small end");
    }
    places.set(lane.cpu, y + height / 2);
  });
  return top + lanes.length * height;
}

function drawLanes(view, lanes, top, places) {
  const idle = view.run.cpus - view.run.lanes.length;
  let y = top;
  for (const lane of lanes) {
    places.set(lane.cpu, y + kHeadHeight / 2);
    y = drawFoldableHead(view, lane, y, `CPU ${lane.cpu}`,
      idle > 0 && y === top ? `${counted(idle, "idle CPU")} left out` : "");
    if (view.unfolded.has(lane)) y = drawLane(view, lane, y + 1) + 4;
  }
  return y;
}

function drawKey({ sheet, time }, y) {
  let x = time.right - 8;
  for (const [style, name] of [["sample", "sample"], ["read", "read"], ["too-high", "too high"], ["count", "count"], ["truth", "truth"]]) {
    sheet.text(x, y, name, "faint small end");
    x -= textWidth(name) + 2;
    if (style === "read") sheet.shape(style, x - 4, y);
    else if (style === "sample") sheet.box(style, x - 3, x - 1.5, y - 3, y + 3);
    else sheet.line(style, [[x - 16, y], [x, y]]);
    x -= style === "read" || style === "sample" ? 18 : 26;
  }
}

function eventNote(run, event) {
  const [count, truth] = [event.count, event.truth].map((wave) => valueText(pointAt(wave, run.last)));
  return `${event.spelling} · last count ${count}, truth ${truth}`;
}

// The event that diverges comes first, next to the lanes.
function drawPlots(view, events, top) {
  const { run, unfolded } = view;
  const diverges = (event) => run.divergence?.event === event.index;
  let y = top;
  for (const event of [...events].sort((a, b) => diverges(b) - diverges(a))) {
    y = drawFoldableHead(view, event, y, event.name, eventNote(run, event));
    if (unfolded.has(event)) y = drawPlot(view, event, y, diverges(event) ? 140 : events.length > 2 ? 66 : 100);
  }
  if (events.length > 0) drawKey(view, top + kHeadHeight / 2);
  return y;
}

function drawEventNames({ run, sheet, time, unfolded }, events, top) {
  let [x, y] = [time.left, top + 10];
  for (const event of events) {
    const name = `▸ ${fitted(event.name, 200)}`;
    const width = textWidth(name) + 10;
    if (x + width > time.right) [x, y] = [time.left, y + 16];
    sheet.text(x, y, name);
    sheet.spot(x, x + width, y - 8, y + 8, () => [event.name, eventNote(run, event)], () => unfolded.add(event));
    x += width;
  }
  return y + 10;
}

// Pins are links to their source lines, and lie above all else.
function drawPin({ run, sheet, time }, pin, laneY, bottom) {
  const x = time.x(pin.at);
  if (x < time.left || x > time.right) return [];
  const own = new Sheet();
  let [x0, x1, y] = [x - 8, x + 8, laneY];
  if (pin.kind === "side") {
    own.line("side-line", [[x, y], [x, bottom]]);
    own.shape("side", x, y);
    own.text(x, y, pin.title, "inverse strong middle");
  } else if (pin.kind === "later") {
    own.line("later", [[x, y], [x, bottom]]);
    own.shape("mishap", x, y);
  } else {
    const words = fitted(pin.place ? `${pin.title} in ${pin.place}` : pin.title, (time.right - time.left) / 1.3);
    const width = 1.15 * textWidth(words) + 12;
    x0 = Math.min(Math.max(time.left, x - width / 2), time.right - width);
    [x1, y] = [x0 + width, 11];
    own.line("divergence", [[x, y], [x, bottom]]);
    own.box("flag", x0, x1, y - 9, y + 9);
    own.text((x0 + x1) / 2, y, words, "inverse strong middle");
  }
  sheet.spot(x0, x1, y - 9, y + 9, () => [`${pin.title}: ${pin.text}`, pin.place, cycleText(run, pin.at)]);
  const link = svgElement("a", { href: `#pin-${pin.index}`, class: `pin-${pin.kind}` });
  link.append(...own.elements());
  return [link];
}

// Returns the sheet, which knows what lies under the pointer.
function drawChart(svg, run, time, unfolded) {
  const sheet = new Sheet();
  const view = { run, sheet, time, unfolded };
  sheet.path("rule", "");
  sheet.path("panel", "");
  // Of many lanes or events, the folded ones go below the rest.
  const parted = (items) => [true, false].map((isListed) => (
    items.filter((item) => (items.length <= kMostListed || unfolded.has(item)) === isListed)));
  const [lanes, otherLanes] = parted(run.lanes);
  const [events, otherEvents] = parted(run.events);
  const places = new Map();
  let bottom = drawPlots(view, events, drawLanes(view, lanes, kTopHeight, places));
  if (otherLanes.length > 0) {
    const top = drawHead(view, bottom, "Other CPUs", "click one to unfold it");
    bottom = drawStrips(view, otherLanes, top + 2, places);
  }
  drawPhases(view, bottom);
  drawCycles(view, bottom);
  const height = otherEvents.length === 0 ? bottom + 20
    : drawEventNames(view, otherEvents, drawHead(view, bottom + 22, "Other events", "click one to plot it"));
  const pins = ["later", "divergence", "side"].flatMap((kind) => run.pins.filter((pin) => pin.kind === kind))
    .filter((pin) => pin.kind !== "later" || pin.at !== run.divergence?.at)
    .flatMap((pin) => drawPin(view, pin, places.get(pin.cpu), bottom));
  svg.style.height = `${height}px`;
  svg.replaceChildren(...sheet.elements(), ...pins);
  return sheet;
}

function drawOverview(svg, run, whole, [from, to]) {
  const sheet = new Sheet();
  const xOf = (position) => whole.left + position * (whole.right - whole.left);
  sheet.box("step", whole.left, whole.right, 2, 10);
  sheet.box("window", xOf(from), Math.max(xOf(to), xOf(from) + 2) - 0.5, 0.5, 11.5);
  if (run.divergence) sheet.box("flag", whole.x(run.divergence.at) - 1, whole.x(run.divergence.at) + 1, 0, 12);
  sheet.text(whole.left - 8, 6, "in view", "faint end");
  svg.replaceChildren(...sheet.elements());
}
