// Routes what the visitor does to Python, and carries out what only a browser can: copying and saving.

const EDIT_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Enter", "Delete"];
const PRESENTER_KEYS = { ArrowLeft: "prev", PageUp: "prev", ArrowRight: "next", PageDown: "next" };
const on = (type, listener) => document.addEventListener(type, listener, { passive: false });
let grabbed = null;
let hovered = "";

/** An action at the pointer's place in a plot's frame, as fractions from its lower left corner. */
function pointerAction(action, event, slot, value = "") {
  const box = slot.querySelector(".frame").getBoundingClientRect();
  const [x, y] = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
  send({ do: action, name: slot.dataset.slot, value, x, y });
}

on("click", (event) => {
  const { target } = event;
  const link = target.closest('a[href^="?"]');
  const button = target.closest("button");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    navigate(link.getAttribute("href"));
  } else if (button?.dataset.toggle) toggleDisplay(button.dataset.toggle);
  else if (button?.dataset.do === "copy" && !channel.post) EFFECTS.copy({ link: location.href });
  else if (button?.dataset.do) send({ do: button.dataset.do, name: button.dataset.name ?? "", value: button.value });
  else if (target.closest("[data-surface]") && !target.dataset.grab && channel.post) {
    pointerAction("click", event, target.closest(".slot"));
  }
});

// Sliders act as they move; anything typed acts once it is complete.
for (const type of ["input", "change"]) {
  on(type, ({ target }) => {
    if (target.type === "file") return type === "change" && upload(target.files[0], target.dataset.name);
    if (!target.dataset.do || (type === "input") !== (target.type === "range")) return;
    const value = target.type === "checkbox" ? String(target.checked) : target.value;
    send({ do: target.dataset.do, name: target.dataset.name ?? "", value });
  });
}

on("pointerdown", (event) => {
  const { grab, loose } = event.target.dataset;
  if (event.button !== 0 || !event.isPrimary) return;
  if (grab || event.target.type === "range") root.toggleAttribute("data-dragging", true);
  if (!grab || !channel.post) return;
  grabbed = { slot: event.target.closest(".slot"), value: grab, last: event };
  grabbed.slot.setPointerCapture(event.pointerId);
  // A finger on the open plot may be about to scroll the page.
  if (!(loose === "" && event.pointerType === "touch")) pointerAction("press", event, grabbed.slot, grab);
});
on("pointermove", (event) => {
  if (grabbed && event.isPrimary) pointerAction("drag", (grabbed.last = event), grabbed.slot, grabbed.value);
});
for (const type of ["pointerup", "pointercancel"]) {
  on(type, (event) => {
    if (grabbed && (type === "pointerup" || grabbed.value === "points")) {
      pointerAction("release", type === "pointerup" ? event : grabbed.last, grabbed.slot, grabbed.value);
    }
    grabbed = null;
    root.removeAttribute("data-dragging");
    followLink();
  });
}
on("touchstart", (event) => event.target.dataset.grab === "points" && event.preventDefault());
on("contextmenu", (event) => {
  if (event.target.dataset.grab !== "points" || grabbed) return;
  event.preventDefault();
  pointerAction("remove", event, event.target.closest(".slot"));
});
for (const type of ["pointerover", "focusin"]) {
  on(type, ({ target }) => {
    const key = target.dataset?.hover ?? "";
    if (key !== hovered && channel.post) send({ do: "hover", value: (hovered = key) });
  });
}

on("keydown", (event) => {
  const { target } = event;
  const key = event.key === "Backspace" ? "Delete" : event.key;
  const presenting = root.hasAttribute("data-present");
  if (target.matches("textarea, select, [type=number]") || byId("dialog").open || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (!/^[zy]$/i.test(key)) return;
    send({ do: /y/i.test(key) || event.shiftKey ? "redo" : "undo" });
  } else if (target.matches("[data-surface]:focus-visible") && EDIT_KEYS.includes(key) && !presenting) {
    send({ do: "key", name: target.closest(".slot").dataset.slot, value: key });
  } else if (key.toLowerCase() === "p" || (key === "Escape" && presenting)) toggleDisplay("present");
  else if (presenting && key in PRESENTER_KEYS && !(target.type === "range" && key.startsWith("Arrow"))) {
    document.querySelector(`a[rel=${PRESENTER_KEYS[key]}]`)?.click();
  } else if (key === " " && byId("play") && (presenting || target === document.body) && !target.matches("button[data-do], summary")) {
    byId("play").click();
  } else return;
  event.preventDefault();
});
byId("dialog").addEventListener("cancel", () => send({ do: "close" }));

function upload(file, name, label = file?.name) {
  if (!file) return;
  const reader = new FileReader();
  reader.onload = () => send({ do: "file", name, value: reader.result.split("base64,")[1] ?? "", label, size: file.size });
  if (root.dataset.state === "ready") root.dataset.state = "busy";
  reader.onerror = () => send({ do: "file", name, label });
  // Python refuses a file that is too large by its size alone.
  reader.readAsDataURL(file.size > Number(byId("page").dataset.mostBytes) ? file.slice(0, 1) : file);
}
on("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
on("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  upload(event.dataTransfer.files[0], "train");
});
on("paste", (event) => {
  const text = event.clipboardData.getData("text/plain");
  if (event.target.matches?.("input") || !/\S\s*[\r\n]\s*\S/.test(text)) return;
  event.preventDefault();
  upload(new Blob([text]), "train", "pasted text");
});

function save(name, blob) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const EFFECTS = {
  async copy({ link }) {
    const url = new URL(link, location.href).href;
    try {
      await navigator.clipboard.writeText(url);
      byId("copy").textContent = "Copied";
      setTimeout(() => (byId("copy").textContent = "Copy link"), 1500);
    } catch {
      prompt("Copy this link:", url);
    }
  },
  save: ({ name, text }) => save(name, new Blob([text])),
  async picture({ name, format, item }) {
    const stage = document.body.appendChild(document.createElement("div"));
    stage.style = "position: fixed; left: -9999px; top: 0";
    const [view] = (await Bokeh.embed.embed_item(JSON.parse(item), stage)).roots;
    await bokehPainted();
    save(name, await view.export(format).to_blob());
    Bokeh.documents.splice(Bokeh.documents.indexOf(view.model.document), 1);
    view.model.document.clear();
    stage.remove();
  },
};
