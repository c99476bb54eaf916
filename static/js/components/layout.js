// A demo's layout. It paces the conversation with Python, and does what only a browser can: reading files, copying and saving.

export function render({ model, el, view }) {
  el.innerHTML = model.skeleton;
  const demo = el.querySelector(".demo");
  const find = (selector) => demo.querySelector(selector);
  const announce = (type, detail) => demo.dispatchEvent(new CustomEvent(`prml5-${type}`, { detail, bubbles: true, composed: true }));
  function follow(name, show) {
    model.on(name, show);
    show();
  }

  const places = demo.querySelectorAll("[data-part]");
  model.get_child("parts").forEach((part, index) => places[index].append(part));
  // The few words that stand in for an outcome keep the height of the caption before them.
  model.on("caption", () => (find(".caption").style.minHeight = model.caption.endsWith("…") ? `${find(".caption").offsetHeight}px` : ""));
  for (const part of demo.querySelectorAll("[data-text]")) follow(part.dataset.text, () => (part.innerHTML = model[part.dataset.text]));
  follow("classes", () => (demo.className = `demo ${model.classes}`));

  follow("progress", () => {
    find(".work").classList.toggle("going", model.progress < 1);
    if (model.progress < 0) find(".work").removeAttribute("value");
    else find(".work").value = model.progress;
  });

  // CSS places everything but a dialog's contents. Bokeh would lay out and repaint every plot for each new widget.
  const layOut = Object.getPrototypeOf(view).invalidate_layout;
  view.invalidate_layout = () => model.dialog && layOut.call(view);

  const request = pace(model, view, demo, announce);
  const tell = (message, options) => request({ send: () => model.send_msg(message), ...options });
  demo.addEventListener("prml5-request", (event) => request(event.detail));

  // Both close at once, so that they can be closed when Python is gone.
  const dialog = find("dialog");
  follow("dialog", () => {
    find("#dialog-title").textContent = dialog.dataset.title = model.dialog;
    if (dialog.isConnected && dialog.open !== Boolean(model.dialog)) dialog[model.dialog ? "showModal" : "close"]();
  });
  model.on(["screen", "dialog"], () => queueMicrotask(() => find(".screen [aria-current=page]")?.focus()));
  find(".screen").onkeydown = (event) => {
    const links = [...demo.querySelectorAll(".screen a")];
    const move = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (move) (event.preventDefault(), links[links.indexOf(event.target) + move]?.focus());
  };
  dialog.addEventListener("close", () => model.dialog && !dialog.open && tell({ do: "close" }));
  find(".close-dialog").onclick = () => (dialog.close(), tell({ do: "close" }));
  find(".dismiss").onclick = () => ((find("[data-text=notices]").innerHTML = ""), tell({ do: "dismiss" }));
  find("summary").addEventListener("click", () => tell({ do: "more" }));

  const upload = (file, role, name = file?.name) => file && readFile(file, Number(demo.dataset.mostBytes), (content) => tell({ do: "file", role, name, content, size: file.size }), announce);
  demo.addEventListener("prml5-file", ({ detail }) => upload(detail.file, detail.role));
  listenForData(demo.classList.contains("standalone") ? demo : document, upload);
  model.on("msg:custom", ({ copy, verbatim, save }) => (copy ? copyText(verbatim ? copy : wholeLink(copy), verbatim ? "code" : "link", find("[data-text=notices]"), announce) : saveFile(save)));

  takeReplies(model, find(".question"), tell);
  bringChangesIntoView(model, demo);
  pointAtTerms(find(".equation"), (where) => tell({ do: "term", ...where }, { key: "move" in where ? null : "term", quiet: true }));
  announce("connected", { model, demo, tell, request });
}

/** One request at a time, with the newest value of each control. Returns the function that queues one. */
function pace(model, view, demo, announce) {
  const queue = [];
  let turn = model.answered;
  let inFlight = false;

  function setState(state) {
    demo.dataset.state = state;
    announce("state", state);
  }
  function flush(evenIfEmpty = false) {
    if (inFlight || !(queue.length || evenIfEmpty)) return;
    inFlight = true;
    // A request marked `alone` waits for the answer to all that came before it.
    const end = queue.findIndex(({ alone }, index) => alone && index > 0);
    for (const { send } of queue.splice(0, end < 0 ? queue.length : end)) send?.();
    model.send_msg({ do: "ask", turn: (turn = Math.max(turn, model.answered) + 1) });
  }
  function request(item) {
    if (item.key && queue.at(-1)?.key === item.key) queue.pop();
    queue.push(item);
    if (!item.quiet) setState("busy");
    queueMicrotask(flush);
  }

  model.on("answered", async () => {
    if (model.answered < turn) return;
    await null; // for the rest of this patch
    inFlight = false;
    announce("answered", { waiting: queue.map(({ key }) => key) });
    flush(model.busy); // Python carries on while this thread paints
    const answered = turn;
    await painted(view);
    announce("painted");
    if (inFlight || answered !== turn) return;
    if (model.playing) flush(true);
    else if (!queue.length) setState("ready");
  });
  model.on("busy", () => model.busy && !inFlight && request({}));
  // Panel's own widgets tell Python of their changes themselves.
  view.model.document.on_change((event) => {
    if (event.sync && ["value", "active"].includes(event.attr) && "stylesheets" in event.model) request({});
  });
  if (model.busy) request({});
  else demo.dataset.state = "ready";
  return request;
}

async function painted(view) {
  const frame = () => new Promise((done) => (document.hidden ? setTimeout(done) : requestAnimationFrame(done)));
  await frame();
  // Bokeh paints within a frame or two, but can drop the promise of a paint that another overtook.
  await Promise.race([view.root.ready, frame().then(frame).then(frame)]);
}

/** A question takes the focus when it is asked, and gives it back to the button that asked it. */
function takeReplies(model, card, tell) {
  const form = card.querySelector("form");
  let opener = () => null;
  function takeFocus() {
    if (!model.replies) return;
    // Not a choice, to which a key pressed twice would commit.
    (form.querySelector("input") ?? card).focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  }
  card.previousElementSibling.addEventListener("click", (event) => {
    const [button, group] = ["[data-command]", ".group"].map((selector) => event.composedPath().find((part) => part.matches?.(selector)));
    if (!button) return;
    opener = () => group.querySelector(`[data-command="${button.dataset.command}"]`); // the group outlasts its buttons
    takeFocus(); // the form may stay as it is, from one question to the next
  });
  model.on("replies", () => setTimeout(takeFocus)); // after the rest of the patch
  model.on("question", () => !model.question && card.matches(":focus-within") && opener()?.focus({ preventScroll: true }));

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    card.focus({ preventScroll: true });
    tell({ do: "reply", text: event.submitter?.value || form.elements.number.value });
  });
  function close() {
    card.focus({ preventScroll: true }); // the form is about to go
    tell({ do: "close-question" });
  }
  card.lastElementChild.addEventListener("click", close);
  card.addEventListener("keydown", (event) => event.key === "Escape" && (event.preventDefault(), close()));
}

/** On a phone the plots lie in a strip. If a control leaves the one in view as it was, the strip moves on. */
function bringChangesIntoView(model, demo) {
  const strip = demo.querySelector(".plots");
  let awaited = false;
  for (const type of ["input", "click"]) demo.querySelector(".side").addEventListener(type, () => (awaited = true));
  model.on("heading", () => strip.scrollTo(0, 0));
  model.on("changed_plots", () => {
    if (!awaited || !model.changed_plots.length || strip.scrollWidth <= strip.clientWidth) return;
    awaited = false;
    const pitch = strip.children[1].offsetLeft - strip.children[0].offsetLeft;
    if (!model.changed_plots.includes(Math.round(strip.scrollLeft / pitch))) strip.scrollTo(model.changed_plots[0] * pitch, 0);
  });
}

/** Reports the equation's letter or sign nearest to the pointer. Python knows which term that belongs to. */
function pointAtTerms(equation, report) {
  let last = null;
  let byKeyboard = false; // after a click, the arrows still turn a presenter's pages
  const point = (token) => token !== last && report((last = token) === null ? {} : { token });
  function pointNear({ clientX, clientY }) {
    const distances = [...equation.querySelectorAll("mi, mn, mo, mtext")].map((token) => {
      const { left, right, top, bottom } = token.getBoundingClientRect();
      return Math.hypot(Math.max(left - clientX, 0, clientX - right), Math.max(top - clientY, 0, clientY - bottom));
    });
    point(distances.indexOf(Math.min(...distances)));
  }
  equation.onpointermove = (event) => event.pointerType !== "touch" && pointNear(event);
  equation.onclick = pointNear;
  equation.onpointerleave = (event) => event.pointerType !== "touch" && point(null);
  equation.onblur = () => point(null);
  equation.onfocus = () => (byKeyboard = equation.matches(":focus-visible")) && point(0);
  equation.onkeydown = (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === "Escape") point(null);
    if (!move || !byKeyboard) return;
    event.preventDefault();
    last = -1;
    report({ move });
  };
}

function readFile(file, mostBytes, deliver, announce) {
  const reader = new FileReader();
  reader.onload = () => deliver(reader.result.split("base64,")[1] ?? "");
  reader.onerror = () => deliver("");
  announce("state", "busy");
  reader.readAsDataURL(file.size > mostBytes ? file.slice(0, 1) : file); // Python refuses it by its size alone
}

function listenForData(area, upload) {
  area.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  area.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    upload(event.dataTransfer.files[0], event.composedPath().find((part) => part.dataset?.role)?.dataset.role ?? "train");
  });
  area.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    const typing = event.composedPath().some((part) => part.matches?.("input, [data-title=Lecture]"));
    if (typing || !/\S\s*[\r\n]\s*\S/.test(text)) return;
    event.preventDefault();
    upload(new Blob([text]), "train", "pasted text");
  });
}

const wholeLink = (link) => (document.documentElement.dataset.state ? new URL(link, location.href).href : link); // a notebook's address is no use

async function copyText(text, kind, notices, announce) {
  try {
    await navigator.clipboard.writeText(text);
    announce("copied");
  } catch {
    await new Promise(requestAnimationFrame); // for the rest of the answer, which may replace the notices
    // Plain HTTP has no clipboard, and prompt() would cut a long link short.
    notices.insertAdjacentHTML("beforeend", `<p><label>Copy this ${kind}:<textarea readonly rows="3"></textarea></label></p>`);
    const box = Object.assign(notices.lastChild.querySelector("textarea"), { value: text });
    box.select();
    if (document.execCommand("copy")) (box.closest("p").remove(), announce("copied"));
  }
}

async function saveFile({ name, text, item, format }) {
  const blob = item ? await drawPicture(item, format) : new Blob([text]);
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function drawPicture(item, format) {
  const stage = document.body.appendChild(document.createElement("div"));
  stage.style = "position: fixed; left: -9999px; top: 0";
  const [view] = (await Bokeh.embed.embed_item(JSON.parse(item), stage)).roots;
  await painted(view);
  const blob = await view.export(format).to_blob();
  Bokeh.documents.splice(Bokeh.documents.indexOf(view.model.document), 1);
  view.model.document.clear();
  stage.remove();
  return blob;
}
