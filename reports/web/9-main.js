// The text, the controls, and the start.

/**
 * recommendation sets the first sentence of the advice apart.
 * @param {string} paragraph
 * @returns {HTMLElement[]}
 */
function recommendation(paragraph) {
  const match = /^(Recommended:)(.*?\.)(?: (?=[A-Z])(.*))?$/s.exec(paragraph);
  if (!match) return [element("p", {}, paragraph)];
  const [, word, sentence, rest = ""] = match;
  return [element("p", { className: "lead" }, element("b", {}, word), sentence), element("p", {}, rest)];
}

function fillText() {
  for (const id of ["name", "description", "headline", "study"]) byId(id).textContent = data[id];
  const [first, ...bests] = data.advice ?? ["No design is feasible."];
  const remarks = listItems([...bests, ...(data.notes ?? [])]);
  byId("advice").append(...recommendation(first), element("ul", { className: "quiet" }, ...remarks));
  if (data.counts) {
    byId("counts").append(...listItems(data.counts));
    byId("misses").append(plainTable(data.misses));
  }
  byId("misses").open = data.ranked === 0;
}

/** hideEmptyParts hides the sections for which the ranking has nothing. */
function hideEmptyParts() {
  for (const part of document.querySelectorAll(".ranked")) part.hidden = data.ranked === 0;
  byId("weighing").hidden = data.ranked < 2 || objectives.length < 2;
  byId("history-section").hidden = !data.history;
  byId("unranked").hidden = !data.counts;
}

function drawLeader() {
  const first = state.ranks.indexOf(1);
  const onclick = () => showDetail(first);
  const link = element("button", { type: "button", className: "link", onclick }, designs[first].label);
  byId("leader").replaceChildren("First with these weights: ", link);
  byId("reset-weights").disabled = state.weights.every((weight, objective) => weight === data.weights[objective]);
}

function buildWeights() {
  const most = 10 * range(data.weights).high;
  const sliders = objectives.map((metric, objective) => {
    const value = state.weights[objective];
    const shown = element("output", {}, rounded(value));
    const slider = element("input", { type: "range", min: 0, max: most, step: "any", value });
    slider.oninput = () => {
      state.weights[objective] = Number(slider.valueAsNumber.toPrecision(2));
      shown.value = rounded(state.weights[objective]);
      reweigh();
    };
    return element("label", { className: "weight" }, metric.title, slider, shown);
  });
  byId("weights").replaceChildren(...sliders);
}

/**
 * buildMetricMenu fills the menu for one axis of the Pareto chart.
 * @param {string} id
 * @param {number} chosen The index of the metric that it starts with.
 */
function buildMetricMenu(id, chosen) {
  const option = (metric, value) => element("option", { value, selected: value === chosen }, metric.title);
  const options = data.metrics.map(option);
  byId(id).append(
    element("optgroup", { label: "Objectives" }, ...options.slice(0, objectives.length)),
    element("optgroup", { label: "Other metrics" }, ...options.slice(objectives.length)),
  );
  byId(id).onchange = redrawPareto;
}

/**
 * oncePerFrame runs work once before the next frame, however often a drag asks for it.
 * @param {() => void} work
 * @returns {() => void}
 */
function oncePerFrame(work) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      work();
    });
  };
}

const redrawPareto = oncePerFrame(drawPareto);

/** reweigh follows a change of the weights. */
function reweigh() {
  rerank();
  drawLeader();
  drawDesigns();
  redrawPareto();
}

/** reselect follows a change of the filters or the brushes. */
function reselect() {
  select(byId("find").value, byId("front-only").checked);
  drawDesigns();
  redrawPareto();
}

function drawCharts() {
  state.brushed = null; // drawing the axes again drops their ranges
  drawParallel();
  if (data.history) drawHistory();
  reselect();
}

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  byId("theme").textContent = dark ? "Light" : "Dark";
  byId("theme").onclick = () => setTheme(!dark);
  if (data.ranked > 0) drawCharts();
}

function connectControls() {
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
  const dialog = byId("detail");
  byId("close").onclick = () => dialog.close();
  dialog.onclick = (event) => {
    const onBackdrop = event.target === dialog;
    if (onBackdrop) dialog.close();
  };
  chart("pareto").on("click", (point) => showDetail(designAt(point)));
  chart("parallel").on("axisareaselected", () => {
    state.brushed = brushedDesigns();
    reselect();
  });
}

function start() {
  fillText();
  hideEmptyParts();
  if (data.ranked > 0) {
    buildWeights();
    buildDesignHeader();
    buildMetricMenu("x", 0);
    buildMetricMenu("y", Math.min(1, data.metrics.length - 1));
    drawLeader();
    drawEffects();
    connectControls();
  }
  const darkness = matchMedia("(prefers-color-scheme: dark)");
  darkness.onchange = () => setTheme(darkness.matches);
  setTheme(darkness.matches);
}

start();
