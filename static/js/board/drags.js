/* Shading, lines and rectangles, by finger or mouse. */
function dragsOn(board, grid, work) {
  var table = grid.table, gesture = grid.gesture, isLines = grid.isLines, at = grid.at;
  var drag, corner;

  function pointed(event) {
    var picture = table.nextSibling, box = picture.getBoundingClientRect(), view = picture.viewBox.baseVal;
    var scale = view.width / box.width;
    return [(view.y + (event.clientY - box.top) * scale) / 10, (view.x + (event.clientX - box.left) * scale) / 10];
  }

  function nearestSlot(point) {
    if (!isLines) return nameIn(at.apply(null, grid.nearestNode(point)));
    var sum = 2 * Math.floor((point[0] + point[1]) / 2) + 1, difference = 2 * Math.floor((point[0] - point[1]) / 2) + 1;
    return nameIn(at((sum + difference) / 2, (sum - difference) / 2));
  }

  function stroke(from, to) {
    var name = nameIn(isLines ? at((from[0] + to[0]) / 2, (from[1] + to[1]) / 2) : at(to[0], to[1]));
    if (!name || work.isPending(name) || gesture === "span" && "value" in drag) return;
    if (!("value" in drag)) {
      drag.old = work.values[name];
      drag.value = drag.isSecond ? work.flipped(name, 2) : gesture === "trace" ? work.flipped(name, 1) : work.next(name);
    }
    // Painting spares the cells that hold something else.
    if (isLines || work.values[name] === drag.old) work.set(name, drag.value);
  }

  function frame(from, to) {
    var top = Math.min(from[0], to[0]) - 1, bottom = Math.max(from[0], to[0]) + 1;
    var left = Math.min(from[1], to[1]) - 1, right = Math.max(from[1], to[1]) + 1;
    work.cancel();
    for (var row = top; row <= bottom; row++) for (var column = left; column <= right; column++) {
      var name = nameIn(at(row, column)), isRim = row === top || row === bottom || column === left || column === right;
      if (name) work.set(name, isRim && !drag.isSecond ? work.choice(name, 1) : "");
    }
  }

  function holdCorner(node) {
    if (corner) at(corner[0], corner[1]).classList.toggle("b-held", false);
    if ((corner = node)) at(node[0], node[1]).classList.add("b-held");
  }

  // Taps in the middle of two cells frame them. The same cell again lets go, or ticks its number.
  function tapCorner(first) {
    var node = drag.node, off = Math.max(Math.abs(drag.point[0] - node[0]), Math.abs(drag.point[1] - node[1]));
    if (gesture !== "frame" || drag.isSecond || !at(node[0], node[1]) || off > (first ? 1 : 0.55)) return false;
    if (!first) holdCorner(node);
    else if ("" + first !== "" + node) frame(first, node);
    else crossOff(work, drag.event);
    return true;
  }

  function press(event) {
    if (!event.isPrimary || event.button % 2 || !cellOf(event.target)) return;
    var point = pointed(event), node = grid.nearestNode(point);
    drag = { start: node, node: node, point: point, event: event, isSecond: event.button === 2 };
    if (!isLines) stroke(node, node);
    if (event.pointerType !== "touch") table.setPointerCapture(event.pointerId);
  }

  function slide(event) {
    if (!drag || !event.isPrimary) return;
    // Cell by cell, so that a quick drag skips none. A wobble over a border is not yet a move.
    for (var point = pointed(event); ;) {
      var from = drag.node, down = point[0] - from[0], across = point[1] - from[1];
      var axis = +(Math.abs(across) > Math.abs(down)), far = axis ? across : down;
      if (Math.abs(far) < 1.4) return;
      drag.node = from.slice();
      drag.node[axis] += far > 0 ? 2 : -2;
      if (!drag.hasMoved && gesture === "place" && !drag.isSecond) {
        work.cancel();
        delete drag.value;
        drag.isSecond = true;
        stroke(from, from);
      }
      drag.hasMoved = true;
      if (gesture === "frame") frame(drag.start, drag.node);
      else stroke(from, drag.node);
    }
  }

  function release(event) {
    if (!drag || !event.isPrimary) return;
    var name = nearestSlot(drag.point), first = corner;
    holdCorner(null);
    // The browser has taken the touch over, to scroll or zoom.
    if (event.type === "pointercancel") work.cancel();
    else if (!drag.hasMoved && !tapCorner(first) && !crossOff(work, drag.event) && name) {
      if (isLines) work.set(name, drag.isSecond ? work.flipped(name, 2) : work.next(name));
      grid.touched = cellOf(work.slots[name][0]);
      if (event.pointerType !== "touch") focusIn(grid.touched, { preventScroll: true, focusVisible: false });
    }
    drag = null;
    work.commit();
  }

  board.className += " b-dragged";
  table.onpointerdown = press;
  table.onpointermove = slide;
  table.onpointerup = table.onpointercancel = release;
}
