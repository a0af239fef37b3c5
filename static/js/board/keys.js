/* The keyboard on a board. */
function moveFocus(grid, cell, step) {
  var spot = grid.spotOf(cell), far = grid.step, other;
  do {
    other = grid.at(spot[0] + far * step[0], spot[1] + far * step[1]);
    far += grid.step;
  } while (other && !focusIn(other));
}

// Gives the cell at the line's end, if that is on the board.
function drawByKey(grid, work, cell, step) {
  var node = grid.nearestNode(grid.spotOf(cell)), end = grid.at(node[0] + 2 * step[0], node[1] + 2 * step[1]);
  var name = end && nameIn(grid.at(node[0] + step[0], node[1] + step[1]));
  if (name) work.set(name, grid.gesture === "trace" ? work.flipped(name, 1) : work.next(name));
  work.commit();
  focusIn(end);
  return end;
}

function onKey(grid, work, digits, event) {
  var cell = cellOf(document.activeElement), code = event.keyCode, key = latin(event.key), name = nameIn(cell);
  var clues = all("[data-note]", cell), step = ARROWS[code];
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (step) {
    var draws = event.shiftKey && grid.isLines && grid.gesture !== "frame";
    if (!draws || !drawByKey(grid, work, cell, step)) moveFocus(grid, cell, step);
  } else if (grid.gesture === "move") {
    // Tab leaves a Go board at once, and comes back to the same point.
    if (code === 9) all("button", grid.table).forEach(function (point) { point.tabIndex = point === event.target ? 0 : -1; });
    return;
  } else if (code === 32 && clues.length) {
    // Each press crosses off one more number, and the last brings them all back.
    var open = clues.filter(function (clue) { return !work.values[data(clue, "note")]; });
    (open.length ? [open[0]] : clues).forEach(function (clue) { work.toggle(data(clue, "note")); });
    work.commit();
  } else if (digits) {
    return digits.onKey(event, key);
  } else if (name) {
    var value = code === 8 || code === 46 ? "" : code === 32 || code === 13 ? work.next(name) : /^x$/i.test(key) ? work.choice(name, 2) : key;
    if (value && value !== work.choice(name, 1) && value !== work.choice(name, 2)) return;
    if (!event.repeat) work.set(name, value);
    work.commit();
    focusIn(cell);
  } else if (code !== 32) return;
  event.preventDefault();
}
