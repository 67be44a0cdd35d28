// The chart of the designs on two metrics.

/** @typedef {{x: Metric, y: Metric}} Plane */

/**
 * points returns a series with a point for each of some designs.
 * @param {Plane} plane
 * @param {number[]} members
 * @param {object} look Further options.
 * @returns {object}
 */
function points({ x, y }, members, look) {
  return { type: "scatter", progressive: 0, data: members.map((i) => [scaled(x, i), scaled(y, i), i]), ...look };
}

/** @type {(point: {data: number[]}) => number} The design of a point that is clicked or hovered over. */
const designAt = (point) => point.data[2];

/**
 * familySeries returns two series for each family: its dominated designs, and those on the front.
 * @param {Plane} plane
 * @param {number[]} shown
 * @returns {object[]}
 */
function familySeries(plane, shown) {
  const front = shown.filter(onFront);
  const dominated = shown.filter((i) => !onFront(i));
  return data.families.flatMap((_, family) => {
    const inFamily = (i) => designs[i].family === family;
    const symbol = `path://${shapeOf(family)}`;
    return [
      points(plane, dominated.filter(inFamily), {
        symbol,
        symbolSize: shown.length > 1000 ? 4 : 9,
        z: 1,
        itemStyle: { color: themed("--faded"), opacity: 0.75 },
      }),
      points(plane, front.filter(inFamily), {
        symbol,
        symbolSize: front.length > 200 ? 8 : 13,
        z: 4,
        itemStyle: { color: colourOf(family), opacity: 1 },
      }),
    ];
  });
}

/**
 * @param {Plane} plane
 * @param {number[]} front
 * @returns {object} A series with a cross for each design.
 */
function intervalSeries({ x, y }, front) {
  const bar = (i, dx, dy) => ({
    coords: [
      [scaled(x, i) - dx, scaled(y, i) - dy],
      [scaled(x, i) + dx, scaled(y, i) + dy],
    ],
  });
  return {
    type: "lines",
    coordinateSystem: "cartesian2d",
    silent: true,
    z: 2,
    data: front.flatMap((i) => [bar(i, halfWidth(x, i), 0), bar(i, 0, halfWidth(y, i))]),
    lineStyle: { color: themed("--quiet"), opacity: 1 },
  };
}

/**
 * leaderSeries puts their ranks on the first few designs, with the best on top.
 * @param {Plane} plane
 * @param {number[]} front
 * @returns {object[]}
 */
function leaderSeries(plane, front) {
  const mostLabels = 3;
  const leaders = front.filter((i) => state.ranks[i] <= mostLabels);
  leaders.sort((a, b) => state.ranks[b] - state.ranks[a]);
  return leaders.map((i, order) =>
    points(plane, [i], {
      symbolSize: 22,
      z: 5 + order,
      itemStyle: { color: themed("--card"), borderColor: colourOf(designs[i].family), borderWidth: 3, opacity: 1 },
      label: { show: true, position: "inside", formatter: `${state.ranks[i]}`, ...outlinedText(0), fontWeight: "bold" },
    }),
  );
}

/**
 * @param {Plane} plane
 * @param {number[]} marked The baseline, or nothing.
 * @returns {object}
 */
function baselineSeries(plane, marked) {
  return points(plane, marked, {
    symbol: `path://${star}`,
    symbolSize: 44,
    z: 9,
    itemStyle: { color: "transparent", borderColor: themed("--ink"), borderWidth: 1.5, opacity: 1 },
    label: { show: true, position: "right", formatter: "baseline", ...outlinedText(3) },
  });
}

/**
 * @param {Metric} metric
 * @param {number[]} shown
 * @returns {object}
 */
function metricAxis(metric, shown) {
  const bounds = extent(metric, shown, 0.06);
  const remark = bounds.type === "log" ? ", logarithmic" : "";
  const made = axis(heading(metric) + remark, bounds);
  Object.assign(made.axisLabel, withoutEndLabels);
  return made;
}

/**
 * @param {number} i
 * @returns {HTMLElement}
 */
function tooltipOf(i) {
  const rank = state.ranks[i] ? `Rank ${state.ranks[i]}` : "Not ranked";
  const title = element("b", {}, `${rank}: ${designs[i].short}`);
  const lines = columnMetrics.map((m) => element("div", {}, `${heading(m)}: ${figure(m, i)} ${changeOf(m, i)}`));
  return element("div", { style: "max-width: 300px; white-space: normal" }, title, ...lines);
}

/** @param {boolean} withBaseline */
function drawLegend(withBaseline) {
  const items = data.families.map((name, family) => legendItem(shapeOf(family), colourOf(family), name));
  items.push(legendItem(circle, themed("--faded"), "dominated"));
  if (withBaseline) items.push(legendItem(star, themed("--ink"), "baseline"));
  byId("legend").replaceChildren(...items);
}

/** drawPareto shows the selected designs, and the baseline whether it is selected or not. */
function drawPareto() {
  const plane = { x: data.metrics[byId("x").value], y: data.metrics[byId("y").value] };
  const placed = (i) => has(plane.x, i) && has(plane.y, i);
  const shown = state.selected.filter(placed);
  const front = shown.filter(onFront);
  const marked = baseline >= 0 && placed(baseline) ? [baseline] : [];
  const framed = [...shown, ...marked];
  drawChart("pareto", {
    grid: { left: 8, right: 24, top: 20, bottom: 8, ...aroundLabels },
    tooltip: {
      confine: true,
      backgroundColor: themed("--card"),
      borderColor: themed("--line"),
      textStyle: inkText(),
      formatter: (point) => tooltipOf(designAt(point)),
    },
    xAxis: metricAxis(plane.x, framed),
    yAxis: metricAxis(plane.y, framed),
    series: [
      ...familySeries(plane, shown),
      intervalSeries(plane, front),
      ...leaderSeries(plane, front),
      baselineSeries(plane, marked),
    ],
  });
  drawLegend(marked.length > 0);
}
