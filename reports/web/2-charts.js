const charts = {};

function chart(id) {
  if (!charts[id]) {
    charts[id] = echarts.init(byId(id));
    new ResizeObserver(() => charts[id].resize()).observe(byId(id));
  }
  return charts[id];
}

const textStyle = () => ({ color: themed("--quiet"), fontFamily: "system-ui, sans-serif", fontSize: 12 });

function axis(name, more) {
  const line = { lineStyle: { color: themed("--line") } };
  return {
    name,
    nameLocation: "middle",
    nameGap: 30,
    nameTextStyle: { ...textStyle(), color: themed("--ink"), fontSize: 13 },
    axisLabel: { ...textStyle(), hideOverlap: true, formatter: (x) => written(x, decimalsOf(x) + 2) },
    axisLine: { ...line, onZero: false },
    axisTick: line,
    splitLine: line,
    ...more,
  };
}

// A logarithmic axis keeps a few far designs from squeezing the front into a corner.
function extent(metric, shown, margin) {
  const low = range(shown.map((i) => scaled(metric, i) - halfWidth(metric, i)))[0];
  const high = range(shown.map((i) => scaled(metric, i) + halfWidth(metric, i)))[1];
  if (low > 0 && high > 20 * low) return { type: "log", min: low / (high / low) ** margin, max: high * (high / low) ** margin };
  const room = low === high ? 0.1 * Math.abs(high) || 1 : margin * (high - low);
  return shown.length > 0 ? { type: "value", min: low - room, max: high + room } : { type: "value" };
}

function metricAxis(metric, shown) {
  const bounds = extent(metric, shown, 0.06);
  const made = axis(heading(metric) + (bounds.type === "log" ? ", logarithmic" : ""), bounds);
  return { ...made, axisLabel: { ...made.axisLabel, showMinLabel: false, showMaxLabel: false } };
}

function tooltipOf(i) {
  const lines = data.metrics.slice(0, data.columns).map((m) => element("div", {}, `${heading(m)}: ${figure(m, i)} ${changeOf(m, i)}`));
  const title = element("b", {}, `${state.ranks[i] ? `Rank ${state.ranks[i]}` : "Not ranked"}: ${designs[i].short}`);
  return element("div", { style: "max-width: 300px; white-space: normal" }, title, ...lines);
}

const tooltip = (more) => ({
  confine: true,
  backgroundColor: themed("--card"),
  borderColor: themed("--line"),
  textStyle: { ...textStyle(), color: themed("--ink") },
  ...more,
});

function intervalBars(x, y, front) {
  const ends = (i, dx, dy) => [-1, 1].map((side) => [scaled(x, i) + side * dx, scaled(y, i) + side * dy]);
  const bars = front.flatMap((i) => [ends(i, halfWidth(x, i), 0), ends(i, 0, halfWidth(y, i))]);
  return { type: "lines", coordinateSystem: "cartesian2d", silent: true, z: 2, data: bars.map((coords) => ({ coords })), lineStyle: { color: themed("--quiet"), opacity: 1 } };
}

function drawPareto() {
  const mostLabels = 3;
  const [x, y] = ["x", "y"].map((id) => data.metrics[byId(id).value]);
  const placed = (i) => x.values[i] !== null && y.values[i] !== null;
  const shown = state.selected.filter(placed);
  const front = shown.filter((i) => designs[i].front === 1);
  const marked = baseline >= 0 && placed(baseline) ? [baseline] : [];
  const points = (members, more) => ({ type: "scatter", progressive: 0, data: members.map((i) => [scaled(x, i), scaled(y, i), i]), ...more });
  const label = (formatter, position) => ({ show: true, position, formatter, ...textStyle(), color: themed("--ink"), textBorderColor: themed("--card"), textBorderWidth: 3 });
  const series = data.families.flatMap((_, family) => {
    const members = shown.filter((i) => designs[i].family === family);
    const symbol = `path://${shapeOf(family)}`;
    return [
      points(members.filter((i) => designs[i].front !== 1), { symbol, symbolSize: shown.length > 1000 ? 4 : 9, z: 1, itemStyle: { color: themed("--faded"), opacity: 0.75 } }),
      points(members.filter((i) => designs[i].front === 1), { symbol, symbolSize: front.length > 200 ? 8 : 13, z: 4, itemStyle: { color: colourOf(family), opacity: 1 } }),
    ];
  });
  const leaders = front.filter((i) => state.ranks[i] <= mostLabels).sort((a, b) => state.ranks[b] - state.ranks[a]);
  series.push(
    intervalBars(x, y, front),
    ...leaders.map((i, order) => points([i], {
      symbolSize: 22,
      z: 5 + order,
      itemStyle: { color: themed("--card"), borderColor: colourOf(designs[i].family), borderWidth: 3, opacity: 1 },
      label: { ...label(`${state.ranks[i]}`, "inside"), fontWeight: "bold", textBorderWidth: 0 },
    })),
    points(marked, { symbol: `path://${star}`, symbolSize: 44, z: 9, itemStyle: { color: "transparent", borderColor: themed("--ink"), borderWidth: 1.5, opacity: 1 }, label: label("baseline", "right") }),
  );
  const framed = [...shown, ...marked];
  chart("pareto").setOption({
    animation: false,
    grid: { left: 8, right: 24, top: 20, bottom: 8, outerBoundsMode: "same", outerBoundsContain: "all" },
    tooltip: tooltip({ formatter: (p) => tooltipOf(p.data[2]) }),
    xAxis: metricAxis(x, framed),
    yAxis: metricAxis(y, framed),
    series,
  }, true);
  const items = data.families.map((name, family) => legendItem(shapeOf(family), colourOf(family), name));
  items.push(legendItem(shapes[0], themed("--faded"), "dominated"), ...marked.map(() => legendItem(star, themed("--ink"), "baseline")));
  byId("legend").replaceChildren(...items);
}

// The lines are drawn in this order, so that the front lies on top.
const lineOrder = [...everyone].reverse().sort((a, b) => (a === baseline) - (b === baseline));

function drawParallel() {
  const mostLabels = 14;
  const columns = data.metrics.slice(0, data.columns);
  const common = {
    nameTextStyle: { ...textStyle(), color: themed("--ink"), lineHeight: 14 },
    nameGap: 14,
    axisLine: { lineStyle: { color: themed("--quiet") } },
    areaSelectStyle: { width: 26, color: themed("--accent"), borderColor: themed("--accent"), opacity: 0.25 },
    realtime: designs.length < 2000,
  };
  const axisLabel = { ...textStyle(), color: themed("--ink"), textBorderColor: themed("--card"), textBorderWidth: 4, hideOverlap: true };
  const axes = [
    ...data.parameters.map((p) => {
      const levels = p.of.includes(-1) ? ["n/a", ...p.levels] : p.levels;
      return {
        name: p.name.replace(/(.{1,14})(?:\.|$)/g, "$1\n").trim(),
        type: "category",
        data: levels,
        axisTick: { show: false },
        axisLabel: { ...axisLabel, interval: Math.ceil(levels.length / mostLabels) - 1, width: Math.max(96, byId("parallel").clientWidth / (data.parameters.length + data.columns) - 10), overflow: "truncate" },
        valueOf: (i) => p.of[i] + levels.length - p.levels.length,
      };
    }),
    ...columns.map((m) => {
      const bounds = extent(m, everyone.filter((i) => m.values[i] !== null), 0.02);
      const labels = { ...axisLabel, showMinLabel: false, showMaxLabel: false, formatter: (x) => written(x, decimalsOf(x) + 2) };
      return { name: heading(m).replace(/(.{1,14})(?: |$)/g, "$1\n").trim(), ...bounds, axisLabel: labels, valueOf: (i) => scaled(m, i) };
    }),
  ];
  const styleOf = (i) => {
    if (i === baseline) return { color: themed("--ink"), width: 2.5, type: "dashed", opacity: 1 };
    if (designs[i].front === 1) return { color: colourOf(designs[i].family), width: 1.8, opacity: 0.9 };
    return { color: themed("--faded"), width: 1, opacity: Math.max(0.05, Math.min(0.6, 60 / designs.length)) };
  };
  const styles = new Map();
  const sharedStyle = (i) => {
    const key = i === baseline ? "baseline" : `${designs[i].front === 1 && designs[i].family}`;
    return styles.get(key) ?? styles.set(key, styleOf(i)).get(key);
  };
  byId("parallel").style.minWidth = `${105 * axes.length}px`;
  chart("parallel").setOption({
    animation: false,
    parallel: { left: 45, right: 75, top: 66, bottom: 16 },
    parallelAxis: axes.map(({ valueOf: _, ...own }, dim) => ({ ...common, ...own, dim })),
    series: {
      type: "parallel",
      silent: true,
      activeOpacity: 0.9,
      inactiveOpacity: designs.length > 1000 ? 0 : 0.04,
      progressive: 2000,
      data: lineOrder.map((i) => ({ value: axes.map((a) => a.valueOf(i)), lineStyle: sharedStyle(i) })),
    },
  }, true);
}

// brushedDesigns returns null while no axis has a range.
function brushedDesigns() {
  const model = chart("parallel").getModel().getSeriesByIndex(0);
  return model.coordinateSystem.hasAxisBrushed() ? new Set(model.getRawIndicesByActiveState("active").map((line) => lineOrder[line])) : null;
}

function drawHistory() {
  chart("history").setOption({
    animation: false,
    grid: { left: 4, right: 16, top: 12, bottom: 4, outerBoundsMode: "same", outerBoundsContain: "all" },
    xAxis: axis("designs simulated", { type: "value", minInterval: 1, max: "dataMax" }),
    yAxis: axis("hypervolume (%)", { type: "value", min: 0, max: 100 }),
    series: {
      type: "line",
      step: "end",
      showSymbol: false,
      silent: true,
      color: themed("--accent"),
      data: data.history.map(([n, share]) => [n, 100 * share]),
      markLine: {
        symbol: "none",
        lineStyle: { color: themed("--ink") },
        label: { ...textStyle(), position: data.baselineVolume > 0.5 ? "insideEndBottom" : "insideEndTop", formatter: "the baseline alone" },
        data: baseline >= 0 && baseline < data.ranked ? [{ yAxis: 100 * data.baselineVolume }] : [],
      },
    },
  }, true);
}
