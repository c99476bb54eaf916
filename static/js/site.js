// Starts the static site: first a picture made at build time, then Python in a worker.

const SILENCE = 120_000; // a worker that the browser has killed says nothing
const site = { worker: null, bokeh: null, views: null, previews: 0, watchdog: 0, deaths: [] };

/** Shows the prebuilt page nearest to the address. Python will read the link properly. */
router.preview = async () => {
  const query = new URLSearchParams(location.search);
  const [demoName, name] = ["demo", "preset"].map((key) => query.get(key)?.toLowerCase() ?? "");
  const demos = Object.keys(SITE.demos);
  const demo = demos.find((key) => key === demoName) ?? demos.find((key) => SITE.demos[key].includes(name)) ?? demos[0];
  const preset = SITE.demos[demo].find((key, index) => name === key || name === String(index + 1)) ?? SITE.demos[demo][0];
  const ticket = ++site.previews;
  const response = await fetch(`${SITE.release}pages/${demoName || name ? `${demo}-${preset}` : "gallery"}.json`);
  if (!response.ok) throw new Error(`Could not download the page: the server answered ${response.status}.`);
  const page = JSON.parse((await response.text()).replaceAll("@" + "release@", SITE.release));
  if (ticket !== site.previews || channel.post) return;
  const overrides = [...query.keys()].some((key) => !["demo", "preset", ...DISPLAY].includes(key) && !/^utm_|clid$/.test(key));
  root.toggleAttribute("data-stand-in", overrides || location.hash.includes("="));
  root.removeAttribute("data-live");
  showPage(page);
  await Promise.allSettled([...document.querySelectorAll(".picture img")].map((image) => image.decode()));
};

function loadBokeh() {
  return new Promise((onload, reject) => {
    const onerror = () => {
      site.bokeh = null;
      reject(new Error("Could not download bokeh.js."));
    };
    document.head.append(Object.assign(document.createElement("script"), { src: `${SITE.release}bokeh.js`, onload, onerror }));
  });
}

async function mountPlots() {
  const [response] = await Promise.all([fetch(`${SITE.release}plots.json`), (site.bokeh ??= loadBokeh())]);
  if (!response.ok) throw new Error(`Could not download plots.json: the server answered ${response.status}.`);
  site.views?.clear();
  const plots = Bokeh.require("document").Document.from_json(await response.json());
  const slots = plots.roots().map((_, slot) => byId(`canvas${slot}`));
  site.views = await Bokeh.embed.add_document_standalone(plots, document.body, slots);
  return plots;
}

function stop(cause) {
  site.worker?.terminate();
  site.worker = null;
  clearTimeout(site.watchdog);
  fail(cause, startPython);
}

function startPython() {
  const total = Object.values(SITE.downloads).reduce((sum, size) => sum + size);
  const progress = Object.assign(byId("progress"), { max: total, value: 0 });
  let plots = null;
  let answered = 0;
  root.dataset.state = "loading";
  root.removeAttribute("data-waiting");
  byId("loading-text").textContent = "Downloading Python…";

  const worker = (site.worker = new Worker(`${SITE.release}worker.js`, { type: "module" }));
  const post = (actions) => {
    worker.postMessage(JSON.stringify(actions));
    site.watchdog = setTimeout(() => died("Python stopped answering."), SILENCE);
  };
  // A worker that had been working is replaced at once. A second death at one link waits for the visitor.
  const died = (cause) => {
    stop(cause);
    if (answered && !site.deaths.includes(location.href)) startPython();
    site.deaths.push(location.href);
  };
  worker.onerror = (event) => died(event.message ?? "Could not download worker.js.");
  worker.onmessage = async ({ data }) => {
    if (data.received) {
      progress.value += data.received;
      if (progress.value < total) return;
      // Only now, so that Bokeh's script competes with Python for neither the line nor the processor.
      byId("loading-text").textContent = "Starting Python…";
      plots = mountPlots();
      plots.catch((error) => stop(error.message));
    } else if (data.failure) died(data.failure);
    else if (data.started) {
      if (site.worker === worker) connect(post, bokehPainted);
    } else {
      clearTimeout(site.watchdog);
      const [mounted, reply] = [await plots, JSON.parse(data.reply)];
      await receive(reply, mounted, data.buffers);
      if (++answered === 1) keepForOffline();
    }
  };
}

/** Once the page is ready, so that storing the rest of the site does not compete with it. */
function keepForOffline() {
  setTimeout(() => navigator.serviceWorker?.register("service-worker.js").catch(() => {}), 1000);
}

const firstPicture = router.preview();
if (root.hasAttribute("data-embed")) {
  root.toggleAttribute("data-waiting", true);
  byId("retry").textContent = "Click to interact";
  for (const type of ["click", "input"]) addEventListener(type, () => root.hasAttribute("data-waiting") && startPython(), { once: true });
} else if (navigator.serviceWorker?.controller) startPython(); // nothing to download, so no reason to wait
else firstPicture.then(startPython, startPython);
