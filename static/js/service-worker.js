// Keeps one whole release for use without a network.
//
// Installing stores every file or fails, so a half-fetched release never takes over. Pages name their
// files by release, so one that is open carries on with its own until it is closed.

const PREFIX = `prml5 ${registration.scope} `;
const CACHE = PREFIX + RELEASE;

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

async function install() {
  const page = await fetch("./", { cache: "no-cache" });
  if (!(await page.clone().text()).includes(RELEASE)) throw new Error("The site changed during the download.");
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((name) => RELEASE + name));
  await cache.put("./", page);
  await skipWaiting();
}

addEventListener("fetch", (event) => {
  const url = event.request.url.split(/[?#]/)[0];
  if (!url.startsWith(registration.scope)) return;
  const path = url.slice(registration.scope.length);
  if (path === "" || path === "index.html") event.respondWith(openPage(event));
  else if (path.startsWith("release-")) event.respondWith(caches.match(url).then((kept) => kept ?? fetch(event.request)));
});

async function openPage(event) {
  // Each open page may be using an earlier release, so keep as many of those as there are pages.
  const pages = await clients.matchAll();
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  const earlier = names.slice(0, Math.max(0, names.indexOf(CACHE) - pages.length));
  event.waitUntil(Promise.all(earlier.map((name) => caches.delete(name))));
  return (await caches.match("./", { cacheName: CACHE })) ?? fetch(event.request);
}
