// Puts Python's HTML into the page. Elements are updated in place, so a control keeps its focus and its drag.

const root = document.documentElement;
const byId = (id) => document.getElementById(id);

function showPage({ title, regions, attributes }) {
  document.title = title;
  for (const [id, values] of Object.entries(attributes)) {
    for (const [name, value] of Object.entries(values)) {
      if (byId(id).getAttribute(name) !== value) byId(id).setAttribute(name, value);
    }
  }
  for (const [id, html] of Object.entries(regions)) {
    const template = document.createElement("template");
    template.innerHTML = html;
    updateChildren(byId(id), template.content);
  }
  if ("dialog" in regions && byId("dialog").open !== Boolean(regions.dialog)) {
    byId("dialog")[regions.dialog ? "showModal" : "close"]();
  }
  for (const id of ["demos", "tabs"].filter((id) => id in regions)) {
    const current = byId(id).querySelector("[aria-current]");
    if (current) byId(id).scrollLeft = current.offsetLeft - byId(id).offsetLeft - byId(id).clientWidth / 3;
  }
}

function updateChildren(element, wanted) {
  const next = [...wanted.childNodes];
  while (element.childNodes.length > next.length) element.lastChild.remove();
  next.forEach((node, index) => {
    const old = element.childNodes[index];
    if (!old) element.append(node);
    else if (old.nodeName !== node.nodeName || old.id !== node.id || old.type !== node.type) old.replaceWith(node);
    else if (old.nodeType !== Node.TEXT_NODE) update(old, node);
    else if (old.data !== node.data) old.data = node.data;
  });
}

function update(element, wanted) {
  const { value, checked } = wanted;
  for (const name of element.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && name !== "open") element.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  updateChildren(element, wanted);
  // A control that has moved again since the request keeps its newer value.
  if (element.matches("input, select, textarea") && !isQueued(element.dataset)) {
    if (element.value !== value) element.value = value;
    element.checked = checked;
  }
}
