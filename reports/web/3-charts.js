// What the charts share, and the chart of the search's history. The objects are options of Apache ECharts.

const charts = new Map();

/**
 * chart returns that in the element of an id. It is made when it is first asked for.
 * @param {string} id
 * @returns {echarts.ECharts}
 */
function chart(id) {
  if (!charts.has(id)) {
    const made = echarts.init(byId(id));
    new ResizeObserver(() => made.resize()).observe(byId(id));
    charts.set(id, made);
  }
  return charts.get(id);
}

/**
 * drawChart replaces all that a chart shows.
 * @param {string} id
 * @param {object} options
 */
function drawChart(id, options) {
  chart(id).setOption({ animation: false, ...options }, { notMerge: true });
}

/** @type {() => object} */
const quietText = () => ({ color: themed("--quiet"), fontFamily: "system-ui, sans-serif", fontSize: 12 });

/** @type {() => object} */
const inkText = () => ({ ...quietText(), color: themed("--ink") });

/** @type {(width: number) => object} Text with an outline, which can be read over lines. */
const outlinedText = (width) => ({ ...inkText(), textBorderColor: themed("--card"), textBorderWidth: width });

/** @type {(x: number) => string} */
const tickLabel = (x) => written(x, decimalsOf(x) + 2);

/** The ends of an axis with a margin are no round numbers. */
const withoutEndLabels = { showMinLabel: false, showMaxLabel: false };

/** A grid's margins count from the outside of its labels. */
const aroundLabels = { outerBoundsMode: "same", outerBoundsContain: "all" };

/**
 * @param {string} name
 * @param {object} more Further options.
 * @returns {object}
 */
function axis(name, more) {
  const line = { lineStyle: { color: themed("--line") } };
  return {
    name,
    nameLocation: "middle",
    nameGap: 30,
    nameTextStyle: { ...inkText(), fontSize: 13 },
    axisLabel: { ...quietText(), hideOverlap: true, formatter: tickLabel },
    axisLine: { ...line, onZero: false },
    axisTick: line,
    splitLine: line,
    ...more,
  };
}

/**
 * extent fits an axis to some designs and their intervals. A logarithmic one keeps a few far designs from squeezing
 * the front into a corner.
 * @param {Metric} metric
 * @param {number[]} shown
 * @param {number} margin A fraction of the axis, left at each end.
 * @returns {{type: "log" | "value", min?: number, max?: number}}
 */
function extent(metric, shown, margin) {
  const widestRatio = 20;
  if (shown.length === 0) return { type: "value" };
  const { low } = range(shown.map((i) => scaled(metric, i) - halfWidth(metric, i)));
  const { high } = range(shown.map((i) => scaled(metric, i) + halfWidth(metric, i)));
  if (low > 0 && high > widestRatio * low) {
    const stretch = (high / low) ** margin;
    return { type: "log", min: low / stretch, max: high * stretch };
  }
  const roomAroundOneValue = 0.1 * Math.abs(high) || 1;
  const room = low === high ? roomAroundOneValue : margin * (high - low);
  return { type: "value", min: low - room, max: high + room };
}

function drawHistory() {
  const baselineIsRanked = baseline >= 0 && baseline < data.ranked;
  const position = data.baselineVolume > 0.5 ? "insideEndBottom" : "insideEndTop";
  drawChart("history", {
    grid: { left: 4, right: 16, top: 12, bottom: 4, ...aroundLabels },
    xAxis: axis("designs simulated", { type: "value", minInterval: 1, max: "dataMax" }),
    yAxis: axis("hypervolume (%)", { type: "value", min: 0, max: 100 }),
    series: {
      type: "line",
      step: "end",
      showSymbol: false,
      silent: true,
      color: themed("--accent"),
      data: data.history.map(([simulated, share]) => [simulated, 100 * share]),
      markLine: {
        symbol: "none",
        lineStyle: { color: themed("--ink") },
        label: { ...quietText(), position, formatter: "the baseline alone" },
        data: baselineIsRanked ? [{ yAxis: 100 * data.baselineVolume }] : [],
      },
    },
  });
}
