// Connects the page to Python on a Panel server.

root.lang = "en";
root.dataset.state = "loading";
byId("loading-text").textContent = "Connecting to the server…";
// The address holds the visitor's state, so a fresh session carries on from it.
const reload = () => location.reload();

window.wire = {
  connect(setRequest, bokehDocument) {
    bokehDocument.on_event("connection_lost", () => fail("The connection to the server was lost.", reload));
    connect((actions) => setRequest({ number: channel.turn, actions: JSON.stringify(actions) }), bokehPainted);
  },
  receive({ json, failure }) {
    if (failure) fail(`The server could not compute this. ${failure}`, reload);
    else receive(JSON.parse(json));
  },
};
