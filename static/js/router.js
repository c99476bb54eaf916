// The address bar. A move to another preset is an entry in the history; a change of setting is not.

const DISPLAY = ["present", "embed", "theme"];
const router = { waitingLink: null, preview: () => {} };

function applyDisplay() {
  const query = new URLSearchParams(location.search);
  for (const name of ["present", "embed"]) root.toggleAttribute(`data-${name}`, /^(1|true|on|yes)$/i.test(query.get(name)));
  root.dataset.theme = query.get("theme")?.toLowerCase() ?? "auto";
}

/** Browsers ration changes of address, so during a drag the link waits for its end. */
function followLink(link = router.waitingLink) {
  router.waitingLink = root.hasAttribute("data-dragging") ? link : null;
  if (link === null || router.waitingLink) return;
  const url = new URL(link === "?" ? location.pathname : link, location.href);
  if (url.href !== location.href) history.replaceState(null, "", url);
  applyDisplay();
}

function navigate(link) {
  const [url, here] = [new URL(link, location.href), new URLSearchParams(location.search)];
  for (const name of DISPLAY) if (here.has(name)) url.searchParams.set(name, here.get(name));
  if (url.href !== location.href) history.pushState(null, "", url);
  scrollTo(0, 0);
  openAddress();
}

function openAddress() {
  applyDisplay();
  router.waitingLink = null;
  if (channel.post) return send({ do: "open", value: location.href });
  // Until Python is live, pictures stand in. It will open whichever address is showing then.
  channel.queue = [];
  router.preview();
}

function toggleDisplay(name) {
  const dark = root.dataset.theme === "dark" || (root.dataset.theme !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
  const value = name === "theme" ? (dark ? "light" : "dark") : root.hasAttribute("data-present") ? "0" : "1";
  const url = new URL(location.href);
  url.searchParams.set(name, value);
  history.replaceState(null, "", url);
  applyDisplay();
  if (channel.post) send({ do: "display", name, value });
}

addEventListener("popstate", openAddress);
applyDisplay();
