// One plot. It keeps the HTML overlay on Bokeh's frame, and reports the pointer as fractions of the axes.

const EDIT_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Enter", "Delete"];
const LONGEST_CLICK = 5; // pixels
const THEMED = /(fill|grid-line|label-text)-color$|font-size$/; // the kinds of Bokeh's CSS variable that we set

export function render({ model, el, view }) {
  el.innerHTML = model.skeleton;
  const find = (selector) => el.querySelector(selector);
  const slot = find(".slot");
  find(".canvas").append(model.get_child("figure"));
  const plotView = view.get_child_view(model.figure);

  /** Of several messages with one `key`, only the newest is sent. */
  function report(message, key, quiet = false) {
    const detail = { send: () => model.send_msg(message), key, quiet };
    el.dispatchEvent(new CustomEvent("prml5-request", { detail, bubbles: true, composed: true }));
  }
  function follow(name, show) {
    model.on(name, show);
    show();
  }

  for (const name of ["title", "buttons", "tables", "overlay", "hint", "tooltip"]) {
    const part = find(`[data-text=${name}]`);
    follow(name, () => {
      const focused = [...part.querySelectorAll("button")].indexOf(el.getRootNode().activeElement);
      part.innerHTML = model[name];
      part.querySelectorAll("button")[focused]?.focus();
    });
  }
  follow("classes", () => (slot.className = `slot ${model.classes}`));
  follow("aspect", () => (slot.style = model.aspect ? `--aspect:${model.aspect}` : ""));
  follow("cursor", () => (find(".cursor").style = model.cursor));
  follow("enlarged", () => {
    view.el.parentElement?.classList.toggle("enlarged", model.enlarged);
    find(".enlarge").setAttribute("aria-pressed", model.enlarged);
  });
  find(".enlarge").onclick = () => (model.enlarged = !model.enlarged);
  slot.addEventListener("keydown", (event) => event.key === "Escape" && (model.enlarged = false));

  plotView.canvas_view.events_el.tabIndex = -1; // the keyboard has nothing to do there
  keepAligned(model, find, plotView);
  showLegend(find(".legend"), plotView, report);
  readPointer(find, report);
}

/** CSS decides where the frame lies, as it does for the first picture, and Bokeh's borders fill the rest. */
function keepAligned(model, find, plotView) {
  const plot = plotView.model;
  const ranges = [plot.x_range, plot.y_range];
  let left = 0;
  let top = 0;
  const readStyle = rememberStyle(find(".canvas"), plotView);

  function setBorders() {
    const [inner, outer] = [".frame", ".canvas"].map((part) => find(part).getBoundingClientRect());
    if (!outer.width) return;
    const size = parseFloat(getComputedStyle(find(".frame")).fontSize); // a canvas knows no em
    find(".canvas").style = `--bk-major-label-text-font-size:${Math.round(0.92 * size)}px;--bk-axis-label-text-font-size:${Math.round(size)}px`;
    readStyle();
    const border = (side) => Math.round(Math.abs(inner[side] - outer[side]));
    [left, top] = ["left", "top"].map(border);
    const sides = ["left", "right", "top", "bottom"].map((side) => [`min_border_${side}`, border(side)]);
    plot.setv(Object.fromEntries(sides), { sync: false });
    // Bokeh can take note of a new size without laying out for it, as when the legend gains a line.
    const { width, height } = plotView.canvas_view.bbox;
    if (Math.abs(width - outer.width) + Math.abs(height - outer.height) > 3) plotView.compute_layout();
  }
  new ResizeObserver(setBorders).observe(find(".canvas"));

  plotView.repainted.connect(() => {
    const { x_scale, y_scale, bbox } = plotView.frame;
    const ends = (scale, range) => [range.reset_start, range.reset_end].map((end) => scale.compute(end));
    const [x0, x1] = ends(x_scale, plot.x_range);
    const [y0, y1] = ends(y_scale, plot.y_range);
    const box = (x, y, width, height) => `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
    find(".clip").style = box(bbox.left - left, bbox.top - top, bbox.width, bbox.height); // long tick labels narrow it
    find(".whole").style = box(x0 - bbox.left, y1 - bbox.top, x1 - x0, y0 - y1);
    const zoomed = ranges.some((range) => range.start !== range.reset_start || range.end !== range.reset_end);
    find(".frame").classList.toggle("zoomed", zoomed);
    plot.toolbar.tools.find((tool) => tool.type === "PanTool").active = zoomed; // until then a finger scrolls the page
  });

  const reset = () => ranges.forEach((range) => range.setv({ start: range.reset_start, end: range.reset_end }));
  find(".reset-zoom").onclick = () => (reset(), find(".zoom-in").focus());
  find(".zoom-in").onclick = () => {
    const { x_scale, y_scale, bbox } = plotView.frame;
    const x = [bbox.left + bbox.width / 4, bbox.right - bbox.width / 4].map((pixel) => x_scale.invert(pixel));
    const y = [bbox.bottom - bbox.height / 4, bbox.top + bbox.height / 4].map((pixel) => y_scale.invert(pixel));
    [x, y].forEach(([start, end], index) => ranges[index].setv({ start, end }));
  };
  for (const axis of [plot.below[0], plot.left[0]]) {
    // Bokeh keeps showing the labels of earlier overrides.
    axis.properties.major_label_overrides.change.connect(() => plotView.views.get_one(axis)._major_label_views.clear());
  }
  addEventListener("prml5-theme", () => (readStyle(), plotView.request_paint()));
  document.fonts.addEventListener("loadingdone", () => plotView.request_paint());
}

/** Bokeh asks the browser for each themed colour and font at every paint, a third of its time. Returns a function that reads them anew. */
function rememberStyle(element, plotView) {
  const known = new Map();
  function style(name) {
    if (!known.has(name)) known.set(name, THEMED.test(name) ? getComputedStyle(element).getPropertyValue(name) : "");
    return known.get(name);
  }
  const { below, left, center } = plotView.model;
  for (const view of [plotView, ...[...below, ...left, ...center].map((part) => plotView.views.get_one(part))]) {
    for (const visual of view.visuals) visual._get_css_value = (name) => style(visual.css_prefix + name);
  }
  Object.defineProperty(plotView, "base_font_size", { configurable: true, get: () => parseFloat(style("font-size")) || null });
  return () => known.clear();
}

/** The entries of Bokeh's legend move up beside the title, where they wrap like text, and become buttons. */
function showLegend(holder, plotView, report) {
  const legend = plotView.model.center.find((part) => part.type === "Legend");
  const keys = legend.items[0].renderers[0].data_source;
  plotView.repainted.connect(() => {
    const { grid_el: grid, entries } = plotView.views.get_one(legend);
    if (grid.parentNode !== holder) holder.append(grid);
    entries.forEach(({ el: entry }, index) => {
      Object.assign(entry, { role: "button", tabIndex: 0, title: "Click to hide or show" });
      entry.setAttribute("aria-label", `Show ${entry.textContent}`);
      entry.setAttribute("aria-pressed", !keys.get_column("hidden")[index]);
      entry.onclick = () => report({ do: "legend", index });
      entry.onkeydown = (event) => {
        if (![" ", "Enter"].includes(event.key)) return;
        event.preventDefault();
        entry.click();
      };
    });
  });
}

function readPointer(find, report) {
  const [slot, frame, tooltip] = [".slot", ".frame", ".tooltip"].map(find);
  let grabbed = null;
  let pressedAt = null;

  function place({ clientX, clientY }, offset = [0, 0]) {
    const { left, bottom, width, height } = find(".whole").getBoundingClientRect();
    return { x: (clientX + offset[0] - left) / width, y: (bottom - clientY - offset[1]) / height, width, height };
  }
  const edit = (gesture, event) => report({ do: "edit", gesture, place: place(event) }, gesture === "drag" ? frame : null);
  function inFrame({ clientX, clientY, target }) {
    const { left, right, top, bottom } = frame.getBoundingClientRect();
    return left <= clientX && clientX <= right && top <= clientY && clientY <= bottom && !target.closest(".view-buttons");
  }
  function moveTooltip({ clientX, clientY }) {
    const box = frame.getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top];
    const shift = (at, size) => (at > size / 2 ? "calc(-100% - 12px)" : "12px");
    tooltip.style = `display:grid;left:${x}px;top:${y}px;transform:translate(${shift(x, box.width)},${shift(y, box.height)})`;
  }
  function pointAt(event, key = "") {
    if (event) moveTooltip(event);
    else tooltip.style = "";
    report({ do: "point", key, ...(event && { place: place(event) }) }, tooltip, true);
  }

  frame.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    pressedAt = [event.clientX, event.clientY];
    const { grip, points } = event.target.dataset;
    if (grip === undefined && points === undefined) return;
    const box = event.target.getBoundingClientRect();
    const offset = [box.left + box.width / 2 - event.clientX, box.top + box.height / 2 - event.clientY];
    grabbed = { index: grip === undefined ? null : Number(grip), offset, last: event };
    frame.setPointerCapture(event.pointerId);
    frame.classList.add("dragging");
    pointAt(null);
    if (grabbed.index === null) edit("lift", event);
  });
  frame.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    if (!grabbed) return pointAt(inFrame(event) && !event.buttons ? event : null, event.target.dataset.key);
    grabbed.last = event;
    if (grabbed.index === null) edit("drag", event);
    else report({ do: "grip", index: grabbed.index, place: place(event, grabbed.offset) }, frame);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    frame.addEventListener(type, (event) => {
      if (grabbed?.index === null) edit("drop", type === "pointerup" ? event : grabbed.last);
      if (grabbed) pressedAt = null;
      grabbed = null;
      frame.classList.remove("dragging");
    });
  }
  frame.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && pointAt(null));
  frame.addEventListener("touchstart", (event) => "points" in event.target.dataset && event.preventDefault(), { passive: false });
  frame.addEventListener("contextmenu", (event) => {
    if (!("points" in event.target.dataset) || grabbed) return;
    event.preventDefault();
    edit("remove", event);
  });

  slot.addEventListener("click", (event) => {
    const { handle, button, key } = event.target.closest("button")?.dataset ?? {};
    if (key) pointAt(null, key); // a finger cannot hover
    if (handle ?? button) return report({ do: handle ? "handle" : "button", index: Number(handle ?? button) });
    const still = pressedAt && Math.hypot(event.clientX - pressedAt[0], event.clientY - pressedAt[1]) <= LONGEST_CLICK;
    if (!still || !inFrame(event) || event.detail > 1) return;
    const follower = find(".follows-clicks");
    if (slot.classList.contains("editing")) edit("click", event);
    else if (follower) report({ do: "grip", index: Number(follower.dataset.grip), place: place(event) });
    else pointAt(event); // a finger cannot hover
  });
  frame.addEventListener("focusin", ({ target }) => target.dataset.key && target.matches(":focus-visible") && pointAt(null, target.dataset.key));
  frame.addEventListener("focusout", ({ relatedTarget }) => relatedTarget && pointAt(null));

  addEventListener("prml5-edit", () => slot.classList.contains("editable") && find(".surface").focus({ focusVisible: true }));
  find(".surface").addEventListener("keydown", (event) => {
    const key = event.key === "Backspace" ? "Delete" : event.key;
    if (!EDIT_KEYS.includes(key) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const { width, height } = find(".whole").getBoundingClientRect();
    tooltip.style = "display:grid;left:.4em;bottom:.4em";
    report({ do: "key", key, width, height });
  });
}
