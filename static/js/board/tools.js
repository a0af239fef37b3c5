/* The buttons under a board. */
var ICONS = [
  "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3", "M15 14l5-5-5-5m5 5H10a6 6 0 0 0 0 12h3",
  "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4", "M9 5h12v14H9l-6-7zM12 9l6 6m0-6-6 6"
];
var UNDO = 0, REDO = 1, PENCIL = 2, ERASER = 3;

function wordFor(board, tool) {
  return data(board, "tools").split("|")[tool];
}

function addRow(board, classes) {
  return add(board.querySelector(".b-side"), "div", classes, board.querySelector(".b-tools,.b-help"));
}

// The keyboard has its own keys for all of these, so Tab goes from the grid to Check.
function addButton(row, html, action) {
  var node = add(row, "button", "plain");
  node.type = "button";
  node.tabIndex = -1;
  node.innerHTML = html;
  node.onclick = action;
  node.onmousedown = function (event) { event.preventDefault(); };
  return node;
}

function addTool(board, tool, action) {
  var icon = '<svg viewBox="0 0 24 24" aria-hidden="true"><path d="' + ICONS[tool] + '"/></svg>';
  var node = addButton(board.querySelector(".b-tools") || addRow(board, "b-tools"), icon, action);
  node.appendChild(document.createTextNode(wordFor(board, tool)));
  return node;
}

// A finger's tap is taken as it lifts, since the click and focus that a browser makes of it cost
// more than all the rest. `onCell` gets the taps that are not on a tool.
function takeTaps(board, onCell) {
  var isTaken;
  board.addEventListener("pointerup", function (event) {
    var cell = cellOf(event.target), tool = event.target;
    while (tool && tool.type !== "button") tool = tool.parentNode;
    isTaken = event.pointerType === "touch" && (cell || tool);
    if (isTaken && tool) tool.click();
    else if (isTaken && onCell) onCell(cell, event);
  });
  board.addEventListener("touchend", function (event) {
    if (isTaken && event.cancelable) event.preventDefault();
    isTaken = false;
  });
}
