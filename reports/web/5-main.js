const items = (texts) => (texts ?? []).map((text) => element("li", {}, text));

function fillText() {
  for (const id of ["name", "description", "headline", "study"]) byId(id).textContent = data[id];
  const [first = "No design is feasible.", ...bests] = data.advice ?? [];
  const sentence = /^(Recommended):(.*?\.)(?: (?=[A-Z])(.*))?$/s.exec(first);
  const lead = sentence ? [element("p", { className: "lead" }, element("b", {}, `${sentence[1]}:`), sentence[2]), element("p", {}, sentence[3] ?? "")] : [element("p", {}, first)];
  byId("advice").append(...lead, element("ul", { className: "quiet" }, ...items([...bests, ...(data.notes ?? [])])));
  byId("counts").append(...items(data.counts));
  byId("unranked").hidden = !data.counts;
  if (data.counts) byId("misses").append(plainTable(data.misses));
  byId("misses").open = data.ranked === 0;
}

function drawLeader() {
  const first = state.ranks.indexOf(1);
  const link = element("button", { type: "button", className: "link", onclick: () => showDetail(first) }, designs[first].label);
  byId("leader").replaceChildren("First with these weights: ", link);
  byId("reset-weights").disabled = state.weights.every((weight, axis) => weight === data.weights[axis]);
}

function buildWeights() {
  const most = 10 * range(data.weights)[1];
  const sliders = objectives.map((metric, axis) => {
    const shown = element("output", {}, rounded(state.weights[axis]));
    const slider = element("input", { type: "range", min: 0, max: most, step: "any", value: state.weights[axis] });
    slider.oninput = () => {
      state.weights[axis] = Number(slider.valueAsNumber.toPrecision(2));
      shown.value = rounded(state.weights[axis]);
      reweigh();
    };
    return element("label", { className: "weight" }, metric.title, slider, shown);
  });
  byId("weights").replaceChildren(...sliders);
}

// soon runs work once before the next frame, however often a drag asks for it.
function soon(work) {
  let asked = false;
  return () => {
    if (!asked) {
      requestAnimationFrame(() => {
        asked = false;
        work();
      });
    }
    asked = true;
  };
}

const redrawPareto = soon(drawPareto);

function reweigh() {
  rerank();
  drawLeader();
  drawDesigns();
  redrawPareto();
}

function reselect() {
  select();
  drawDesigns();
  redrawPareto();
}

function drawCharts() {
  state.brushed = null; // drawing the axes again drops their ranges
  drawParallel();
  if (data.history) drawHistory();
  reselect();
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  byId("theme").textContent = dark ? "Light" : "Dark";
  byId("theme").onclick = () => setTheme(!dark);
  if (data.ranked > 0) drawCharts();
}

function connect() {
  for (const [id, chosen] of [["x", 0], ["y", Math.min(1, data.metrics.length - 1)]]) {
    const options = data.metrics.map((metric, value) => element("option", { value, selected: value === chosen }, metric.title));
    byId(id).append(element("optgroup", { label: "Objectives" }, ...options.slice(0, objectives.length)), element("optgroup", { label: "Other metrics" }, ...options.slice(objectives.length)));
    byId(id).onchange = redrawPareto;
  }
  byId("find").oninput = reselect;
  byId("front-only").onchange = reselect;
  byId("clear").onclick = () => {
    byId("find").value = "";
    byId("front-only").checked = false;
    drawCharts();
  };
  byId("more").onclick = () => {
    state.rowsShown *= 4;
    drawDesigns();
  };
  byId("reset-weights").onclick = () => {
    state.weights = [...data.weights];
    buildWeights();
    reweigh();
  };
  byId("close").onclick = () => byId("detail").close();
  byId("detail").onclick = (event) => event.target === byId("detail") && byId("detail").close();
  chart("pareto").on("click", (point) => showDetail(point.data[2]));
  chart("parallel").on("axisareaselected", () => {
    state.brushed = brushedDesigns();
    reselect();
  });
}

fillText();
for (const part of document.querySelectorAll(".ranked")) part.hidden = data.ranked === 0;
byId("weighing").hidden = data.ranked < 2 || objectives.length < 2;
byId("history-section").hidden = !data.history;
if (data.ranked > 0) {
  buildWeights();
  buildDesignHeader();
  drawLeader();
  drawEffects();
  connect();
}
const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.onchange = () => setTheme(darkness.matches);
setTheme(darkness.matches);
