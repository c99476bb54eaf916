// Stopwatches that run in the page. Both apps are timed from the event to the end of Bokeh's paint.
window.bench = {
  state: () => document.documentElement.dataset.state,

  async painted() {
    const frame = () => new Promise(requestAnimationFrame);
    await frame();
    await Promise.race([Promise.all([...Bokeh.index.roots].map((view) => view.ready)), frame().then(frame).then(frame)]);
    return performance.now();
  },

  ready: () =>
    new Promise((resolve) => {
      if (bench.state() === "ready") return resolve(performance.now());
      const observer = new MutationObserver(() => {
        if (bench.state() !== "ready") return;
        observer.disconnect();
        resolve(performance.now());
      });
      observer.observe(document, { subtree: true, attributeFilter: ["data-state"] });
    }),

  /** Resolves once `count` data sources have changed and been painted. */
  drawn(count) {
    const plots = Bokeh.documents.at(-1);
    return new Promise((resolve) => {
      const listener = (event) => {
        if (event.model?.type !== "ColumnDataSource" || --count) return;
        queueMicrotask(() => plots.remove_on_change(listener));
        resolve(bench.painted());
      };
      plots.on_change(listener);
    });
  },

  /** Milliseconds from `act` to our first new frame and to the finished result. */
  async time(act) {
    await new Promise((done) => setTimeout(done, 20 + 17 * Math.random()));
    const first = bench.drawn(1);
    const start = performance.now();
    act();
    const finished = await bench.ready();
    return [Math.min(finished, await Promise.race([first, finished])) - start, finished - start];
  },

  set(control, value) {
    control.value = value;
    control.dispatchEvent(new Event(control.type === "range" ? "input" : "change", { bubbles: true }));
  },

  open(link) {
    history.pushState(null, "", link);
    dispatchEvent(new PopStateEvent("popstate"));
  },

  pointer(target, type, x, y) {
    target.dispatchEvent(new PointerEvent(type, { bubbles: true, isPrimary: true, pointerId: 1, clientX: x, clientY: y }));
  },

  /** Three moves of each slider that is in plain sight. */
  async sliders() {
    const times = [];
    for (const slider of document.querySelectorAll("#controls > .control [type=range]")) {
      const [start, step] = [Number(slider.value), Number(slider.step || 1)];
      const stride = start + 3 * step > Number(slider.max) ? -step : step;
      for (const moves of [1, 2, 3]) times.push(await bench.time(() => bench.set(slider, start + moves * stride)));
      await bench.time(() => bench.set(slider, start));
    }
    return times;
  },

  async seeds(first) {
    const times = [];
    const box = document.getElementById("set-seed");
    for (let seed = first; seed < first + 5; seed++) times.push(await bench.time(() => bench.set(box, seed)));
    return times;
  },

  /** Drags the point nearest the middle of the main plot, if its points can be edited. */
  async drag() {
    const points = document.querySelector("#slot0 [data-grab=points]");
    if (!points) return [];
    const box = points.closest(".frame").getBoundingClientRect();
    const [x, y] = [box.left + 0.4 * box.width, box.top + 0.5 * box.height];
    const at = (type, move) => bench.time(() => bench.pointer(points, type, x + 3 * move, y - 4 * move));
    points.closest(".slot").setPointerCapture = () => {}; // there is no real pointer to capture
    const times = [];
    await at("pointerdown", 0);
    for (let move = 1; move < 10; move++) times.push(await at("pointermove", move));
    await at("pointerup", 9);
    await bench.time(() => document.querySelector("[data-do=undo]").click());
    return times;
  },

  async timeStock(value) {
    await new Promise((done) => setTimeout(done, 60 + 17 * Math.random()));
    const slider = [...Bokeh.documents.at(-1).all_models].find((model) => model.type === "Slider");
    const drawn = bench.drawn(3);
    const start = performance.now();
    slider.value = value;
    return (await drawn) - start;
  },

  stockReady: () =>
    new Promise((resolve) => {
      const poll = () => (typeof pyodideWorker !== "undefined" && pyodideWorker.jsdoc ? resolve(bench.painted()) : setTimeout(poll, 20));
      poll();
    }),
};
