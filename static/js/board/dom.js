/* Helpers for every script. The bundle puts all its files in one scope, and board/ first. */
function all(selector, within) {
  return [].slice.call((within || document).querySelectorAll(selector));
}

function data(node, name) {
  return node.getAttribute("data-" + name);
}

function add(parent, tag, classes, before) {
  var node = parent.insertBefore(document.createElement(tag), before || null);
  node.className = classes;
  return node;
}

function fire(node, name, detail) {
  var event = document.createEvent("CustomEvent");
  event.initCustomEvent(name, true, false, detail);
  node.dispatchEvent(event);
}

// For work that can wait until a tap has been drawn.
function afterDrawing(action) {
  setTimeout(action, 50);
}

function cellOf(node) {
  while (node && node.nodeName !== "TD") node = node.parentNode;
  return node;
}

function nameIn(cell) {
  var input = cell && cell.querySelector("input");
  return input ? input.name : cell && data(cell, "follows");
}

function focusIn(cell, options) {
  var stop = cell && (cell.querySelector(":checked") || cell.querySelector("input,button") || cell.hasAttribute("tabindex") && cell);
  if (stop) stop.focus(options);
  return stop;
}
