// The conversation with Python: one request at a time, with the newest value of each control.

const CONTINUOUS = new Set(["set", "slide", "scrub", "dial", "drag", "hover"]);
const channel = { post: null, painted: null, queue: [], inFlight: null, turn: 0, edited: new Map(), data: "" };

const sameControl = (a, b) => a.do === b.do && (a.name ?? "") === (b.name ?? "");
const isQueued = (control) => channel.queue.some((action) => sameControl(action, control));

function send(action) {
  const last = channel.queue.at(-1);
  if (last && CONTINUOUS.has(action.do) && sameControl(last, action)) channel.queue.pop();
  channel.queue.push(action);
  if (root.dataset.state === "ready" && action.do !== "hover") root.dataset.state = "busy";
  if (!channel.post) root.toggleAttribute("data-stand-in", true);
  flush();
}

function flush(evenIfEmpty = false) {
  if (!channel.post || channel.inFlight || !(channel.queue.length || evenIfEmpty)) return;
  channel.turn += 1;
  channel.post((channel.inFlight = channel.queue.splice(0)));
}

/** `post` sends a list of actions; `painted` resolves once the plots show the last reply. */
function connect(post, painted) {
  // After a restart, visiting what was edited gives the new Python the visitor's edits and data again.
  const visits = [...channel.edited.values(), location.href].map((value) => ({ do: "open", value }));
  const quiet = channel.edited.size ? [{ do: "dismiss" }] : [];
  Object.assign(channel, { post, painted, inFlight: null, queue: [...visits, ...quiet, ...channel.queue] });
  flush();
}

function remember({ link, edits, own, data }) {
  if (data !== undefined) {
    channel.data = data;
    for (const key of channel.edited.keys()) if (key.endsWith(" own")) channel.edited.delete(key);
  }
  const key = own ? `${link} own` : link;
  if (own ? channel.data : edits) channel.edited.set(key, `${link}#${edits}&${own ? channel.data : ""}`);
  else channel.edited.delete(key);
}

async function receive(reply, plots, arrays) {
  const current = !channel.queue.some((action) => action.do === "open");
  channel.inFlight = null;
  if (reply.recovery?.link) remember(reply.recovery);
  showPage(reply);
  if (current && !reply.playing) followLink(reply.link);
  flush(reply.busy); // Python carries on while this thread paints
  const turn = channel.turn;
  plots.apply_json_patch(JSON.parse(reply.patch), arrays);
  for (const effect of reply.effects) EFFECTS[effect.do](effect);

  await channel.painted();
  if (!channel.post) return;
  if (reply.drawn) root.toggleAttribute("data-live", true);
  if (turn !== channel.turn) return;
  if (reply.playing) requestAnimationFrame(() => flush(true));
  root.dataset.state = channel.inFlight || reply.playing ? "busy" : "ready";
}

function fail(cause, retry) {
  channel.post = channel.inFlight = null;
  byId("loading-text").textContent = cause;
  byId("retry").textContent = "Retry";
  byId("retry").onclick = retry;
  root.dataset.state = "failed";
}

/** Resolves when Bokeh has laid out and painted everything that it has been asked to. */
async function bokehPainted() {
  const frame = () => new Promise((done) => (document.hidden ? setTimeout(done) : requestAnimationFrame(done)));
  await frame();
  // Bokeh paints within a frame or two, but can drop the promise of a paint that another overtook.
  const promised = Promise.all([...Bokeh.index.roots].map((view) => view.ready));
  await Promise.race([promised, frame().then(frame).then(frame)]);
}
