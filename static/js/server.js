// Connects the page to Python on a Panel server.

root.lang = "en";
root.dataset.state = "loading";
byId("loading-text").textContent = "Connecting to the server…";
// The address holds the visitor's state, so a fresh session carries on from it.
const reload = () => location.reload();

addEventListener("bokeh-ready", () => {
  const [plots] = Bokeh.documents;
  const wire = plots.get_model_by_name("wire");
  plots.on_event("connection_lost", () => fail("The connection to the server was lost.", reload));
  wire.properties.reply.change.connect(() => {
    const reply = JSON.parse(wire.reply);
    if (reply.failure) return fail(`The server could not compute this. ${reply.failure}`, reload);
    const bytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;
    const arrays = new Map(Object.entries(reply.arrays).map(([id, text]) => [id, bytes(text)]));
    queueMicrotask(() => receive(reply, plots, arrays));
  });
  connect((actions) => (wire.request = JSON.stringify({ turn: channel.turn, actions })), bokehPainted);
}, { once: true });
