// Lays out the chart: step numbers and pins, the lanes, the plots, and cycles.

const kGutter = 104;
const kHeadHeight = 19;
const kTopHeight = 40;

// The first few of the lanes and plots start unfolded: those with a pin, then the busiest.
function firstUnfolded(items, most, weightOf) {
  return [...items].sort((a, b) => weightOf(b) - weightOf(a)).slice(0, most);
}

function initiallyUnfolded(run) {
  const pinWeight = (isAt) => 1e9 * Math.max(0, ...run.pins.map((pin, index) => (isAt(pin) ? 100 - index : 0)));
  const lanes = firstUnfolded(run.lanes, run.lanes.length <= 4 ? 4 : 2,
    (lane) => pinWeight((pin) => pin.cpu === lane.cpu) + lane.marks.length);
  const events = firstUnfolded(run.events, run.events.length <= 6 ? 6 : 4,
    (event) => pinWeight((pin) => pin.event === event.index) + event.count.length);
  return new Set([...lanes, ...events]);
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
  let lastX = -Infinity;
  for (const at of edges.length > 4 ? edges : [...edges, ...regular]) {
    const x = time.x(at);
    if (x < time.left - 0.5 || Math.abs(x - lastX) < 8) continue;
    const text = grouped(run.cycles[at]);
    if (x + textWidth(text) < time.right && sheet.label(x + 2, y + 11, text, "faint small")) {
      sheet.line("edge", [[x, y], [x, y + 6]]);
      lastX = x;
    }
  }
  sheet.text(time.left - 8, y + 11, "cycle", "faint end");
}

// Returns the x after the title.
function drawHead({ sheet, time, unfolded }, item, top, height, title, note) {
  sheet.box("panel", 0, time.right, top, top + height - 1);
  sheet.spot(0, time.right, top, top + height, () => [title, note], () => unfolded.delete(item) || unfolded.add(item));
  const isLow = height < kHeadHeight;
  const name = fitted(`${unfolded.has(item) ? "▾" : "▸"} ${title}`, time.right / 3);
  sheet.text(4, top + height / 2, name, isLow ? "small toggle" : "strong toggle");
  const x = Math.max(time.left, 1.15 * textWidth(name) + 14);
  sheet.text(x, top + height / 2, fitted(note, time.right - x - 330), "faint");
}

// With many CPUs, a folded lane is a strip of a few pixels and only some are named.
function drawLanes(view, top, places) {
  const { run, sheet, time, unfolded } = view;
  const strip = run.lanes.length > 32 ? 3 : 14;
  let y = top;
  let namedAt = y - 12;
  for (const lane of run.lanes) {
    const title = `CPU ${lane.cpu}`;
    if (unfolded.has(lane)) {
      const idle = run.cpus - run.lanes.length;
      drawHead(view, lane, y, kHeadHeight, title, idle > 0 && y === top ? `Left out: ${counted(idle, "idle CPU")}` : "");
      places.set(lane, y + kHeadHeight / 2);
      y = drawLane(view, lane, y + kHeadHeight + 1) + 4;
      namedAt = y - 12;
      continue;
    }
    sheet.spot(0, time.right, y, y + strip, () => [title], () => unfolded.add(lane));
    if (y - namedAt >= 12 && !run.lanes.slice(run.lanes.indexOf(lane), run.lanes.indexOf(lane) + 12 / strip)
      .some((next) => unfolded.has(next))) {
      sheet.text(4, y + 6, `▸ ${title}`, "small toggle");
      namedAt = y;
    }
    drawFoldedLane(view, lane, y, y + strip - (strip > 3 ? 2 : 0.5));
    places.set(lane, y + strip / 2);
    y += strip;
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

// The event that diverges comes first, next to the lanes.
function drawPlots(view, top) {
  const { run, unfolded } = view;
  const diverges = (event) => run.divergence?.event === event.index;
  const events = [...run.events].sort((a, b) => diverges(b) - diverges(a));
  let y = top;
  for (const event of events) {
    const [count, truth] = [event.count, event.truth].map((wave) => valueText(pointAt(wave, run.last)));
    drawHead(view, event, y, kHeadHeight, event.name, `${event.spelling} · ends at ${count}, truth ${truth}`);
    y += kHeadHeight;
    if (unfolded.has(event)) y = drawPlot(view, event, y, diverges(event) ? 140 : events.length > 2 ? 66 : 100);
  }
  if (events.length > 0) drawKey(view, top + kHeadHeight / 2);
  return y;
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
  const places = new Map();
  const bottom = drawPlots(view, drawLanes(view, kTopHeight, places));
  drawPhases(view, bottom);
  drawCycles(view, bottom);
  const pins = [...run.pins].reverse()
    .filter((pin) => pin.kind !== "later" || pin.at !== run.divergence?.at)
    .flatMap((pin) => drawPin(view, pin, places.get(run.lanes.find((lane) => lane.cpu === pin.cpu)), bottom));
  svg.style.height = `${bottom + 20}px`;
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
