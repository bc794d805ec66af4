// Holds what is in view, and changes it as the user moves, zooms and folds.

const byId = (id) => document.getElementById(id);
const run = readRun(JSON.parse(byId("data").textContent));
const chart = byId("chart");
const unfolded = initiallyUnfolded(run);
const kNarrowest = 1e-14;

// Where steps and entries into the driver begin on the CPU that diverges, in order.
const beginnings = run.lanes.filter((lane) => lane.cpu === run.divergence?.cpu)
  .flatMap((lane) => [...lane.steps, ...lane.entries])
  .filter((span) => run.isWritten(span.step)).map((span) => span.begin).sort((a, b) => a - b);

function aroundDivergence(before, after) {
  const index = lastUpTo(beginnings, run.divergence.at, (each) => each);
  return [beginnings[index - before] ?? 0, beginnings[index + after] ?? run.last];
}

// A long run opens on the steps that lead to the divergence.
const opening = beginnings.length > 60 ? aroundDivergence(16, 5) : [0, run.last];

let positions = positionsByActivity(run, opening);
let shown = [0, 1];
let sheet;
let time;
let drag = null;
let isRedrawDue = false;

function redraw() {
  isRedrawDue = false;
  const right = Math.max(byId("figure").clientWidth, 400) - 1;
  time = timeScale(positions, ...shown, kGutter, right);
  sheet = drawChart(chart, run, time, unfolded);
  drawOverview(byId("overview"), run, timeScale(positions, 0, 1, kGutter, right), shown);
  byId("caption").textContent = byId("linear").checked ? ""
    : "Time keeps its order but not its scale: the more that happens, the more room. A dashed line breaks a count's axis.";
}

function show(from, to) {
  const width = Math.min(1, Math.max(kNarrowest, to - from));
  const start = Math.min(1 - width, Math.max(0, from));
  shown = [start, start + width];
  if (!isRedrawDue) requestAnimationFrame(redraw);
  isRedrawDue = true;
}

function zoom(factor, around = (shown[0] + shown[1]) / 2) {
  show(...shown.map((edge) => around + (edge - around) * factor));
}

const panBy = (share) => show(...shown.map((edge) => edge + share * (shown[1] - shown[0])));
const showInstants = (instants) => show(...instants.map((at) => positions[at]));

const xOf = (event) => event.clientX - chart.getBoundingClientRect().left;
const spotOf = (event) => sheet.spotAt(xOf(event), event.clientY - chart.getBoundingClientRect().top);

function showTip(event) {
  const tip = byId("tip");
  const spot = drag?.hasMoved ? undefined : spotOf(event);
  tip.hidden = !spot;
  chart.style.cursor = spot?.click ? "pointer" : "";
  if (!spot) return;
  tip.textContent = spot.tip(xOf(event)).filter(Boolean).join("\n");
  tip.style.left = "0";
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 24))}px`;
  tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 4)}px`;
}

chart.addEventListener("pointerdown", (event) => { drag = { x: event.clientX, hasMoved: false }; });
chart.addEventListener("pointermove", (event) => {
  if (drag && event.buttons === 1 && (drag.hasMoved || Math.abs(event.clientX - drag.x) > 3)) {
    panBy((drag.x - event.clientX) / (time.right - time.left));
    drag = { x: event.clientX, hasMoved: true };
  }
  showTip(event);
});
chart.addEventListener("click", (event) => {
  const click = drag?.hasMoved ? undefined : spotOf(event)?.click;
  drag = null;
  if (click) {
    click();
    redraw();
  }
});
chart.addEventListener("pointerleave", () => { byId("tip").hidden = true; });
chart.addEventListener("dblclick", (event) => zoom(event.shiftKey ? 3 : 1 / 3, time.positionAt(xOf(event))));
chart.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoom(1.005 ** event.deltaY, time.positionAt(xOf(event)));
}, { passive: false });
chart.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  ({
    "+": () => zoom(0.5), "-": () => zoom(2), 0: () => show(0, 1),
    ArrowLeft: () => panBy(-0.2), ArrowRight: () => panBy(0.2),
  })[event.key]?.();
});
byId("overview").addEventListener("click", (event) => {
  const middle = (xOf(event) - time.left) / (time.right - time.left);
  panBy((middle - (shown[0] + shown[1]) / 2) / (shown[1] - shown[0]));
});
byId("whole").addEventListener("click", () => show(0, 1));
byId("focus").addEventListener("click", () => showInstants(aroundDivergence(1, 1)));
byId("in").addEventListener("click", () => zoom(0.5));
byId("out").addEventListener("click", () => zoom(2));
byId("linear").addEventListener("change", (event) => {
  positions = event.target.checked ? positionsByTime(run) : positionsByActivity(run, opening);
  showInstants([time.first, time.last]);
});
addEventListener("resize", redraw);

byId("linear").checked = false;
byId("focus").hidden = !run.divergence;
showInstants(opening);
redraw();
