"""Browser profiles that many tests share. Chromium then compiles Python and Bokeh once, and not for each page."""

import json
import re

from benchmarks.chromium import FLAGS, LAUNCH

ONE_PROCESS = LAUNCH | {"args": [*FLAGS, "--process-per-site"]}
"""Every host here is one site, whatever its port. So a profile's tabs share a process, but not their storage."""
HOLD_MODULES = """async ([release, sizes]) => {
  async function unpacked(name) {
    const { body } = await fetch(`${release}/${name}.bin`);
    return new Response(body.pipeThrough(new DecompressionStream("gzip"))).blob();
  }
  const [python, files] = await Promise.all(["python", "files"].map(unpacked));
  const modules = [python, new Blob([python, new Uint8Array([0, 1, 0])])]; // the second is a snapshot's
  let start = 0;
  for (const [name, size] of sizes) {
    if (name.endsWith(".so")) modules.push(files.slice(start, start + size));
    start += size;
  }
  window.held = await Promise.all(modules.map(async (module) => WebAssembly.compile(await module.arrayBuffer())));
}"""


def hold_machine_code(page, host):
    """A process keeps a module's machine code for as long as one of its pages holds that module."""
    (release,) = host.folder.glob("release-*")
    sizes = json.loads(re.search(r"const FILES = (.*);", (release / "worker.js").read_text(encoding="utf-8"))[1])
    page.goto(f"{host.url}licences.txt")
    page.evaluate(HOLD_MODULES, [release.name, [*sizes.items()]])


def origin(url):
    return "/".join(url.split("/")[:3])


def leave(context, url, forgetting):
    """Closes every tab but the first, and clears those kinds of storage at that address."""
    first, *tabs = context.pages
    for page in tabs:
        page.close()
    context.set_offline(False)
    devtools = context.new_cdp_session(first)
    devtools.send("Storage.clearDataForOrigin", {"origin": origin(url), "storageTypes": forgetting})
    devtools.detach()
