/* Pad, pencil, drags, keys and undo for every board. Boards also work without this.

   Work is a map from a slot's field name, or a note's token, to its value. Each gesture changes
   the controls at once, and then commits the difference: one step to undo, and one "change". */
(function () {
  "use strict";
  var ARROWS = { 37: [0, -1], 38: [-1, 0], 39: [0, 1], 40: [1, 0] };
  var ICONS = [
    "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3", "M15 14l5-5-5-5m5 5H10a6 6 0 0 0 0 12h3",
    "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4", "M9 5h12v14H9l-6-7zM12 9l6 6m0-6-6 6"
  ];
  // It outlasts a board that the server draws again, as after Check.
  var memory = {};
  var current = null;

  function all(selector, within) {
    return [].slice.call(within.querySelectorAll(selector));
  }

  function data(node, name) {
    return node.getAttribute("data-" + name);
  }

  function add(parent, tag, classes, before) {
    var node = parent.insertBefore(document.createElement(tag), before || null);
    node.className = classes;
    return node;
  }

  function cellOf(node) {
    while (node && node.nodeName !== "TD") node = node.parentNode;
    return node;
  }

  // Arabic, Persian and full-width digits all begin at a multiple of 16.
  function latin(key) {
    return /^[\u0660-\u0669\u06f0-\u06f9\uff10-\uff19]$/.test(key) ? "" + key.charCodeAt(0) % 16 : key;
  }

  function play(board) {
    var table = board.querySelector("table"), side = board.querySelector(".b-side");
    var help = board.querySelector(".b-help"), notesField = board.querySelector("[name=notes]");
    var gesture = data(board, "gesture"), words = data(board, "tools").split("|");
    var tracks = data(table, "tracks").split(" ").map(Number), isLines = /b-lines/.test(board.className);
    var slots = {}, marks = {}, pictures = {}, tools = [], work = {}, pending = {};
    var tinted = [], selected, drag, touched, isTapped, corner;
    if (memory.puzzle !== data(board, "puzzle")) memory = { puzzle: data(board, "puzzle"), done: [], undone: [], far: "" };

    // Work

    function show(key, value) {
      var controls = slots[key], mark = marks[key];
      work[key] = value;
      if (mark && mark.type) mark.checked = !!value;
      else if (mark) mark.setAttribute("class", value ? "b-crossed" : "");
      else if (gesture === "type") showDigit(controls ? key : "c" + parseInt(key.slice(1), 10));
      else if (controls) controls.forEach(function (radio) { radio.checked = radio.value === (value || "."); });
    }

    function showDigit(name) {
      if (!slots[name]) return;
      var input = slots[name][0], box = input.parentNode, digit = work[name] || "", noted = "";
      var pencil = Object.keys(pictures).map(function (each) {
        var isNoted = !digit && work[pencilNote(name, each)];
        if (isNoted) noted += " " + each;
        return "<span>" + (isNoted ? each : "") + "</span>";
      });
      input.value = digit;
      input.setAttribute("aria-description", noted && words[2] + noted);
      box.parentNode.setAttribute("data-digit", digit);
      while (input.nextSibling) box.removeChild(input.nextSibling);
      if (noted) add(box, "small", "").innerHTML = pencil.join("");
      if (pictures[digit]) add(box, "span", "").innerHTML = '<svg viewBox="-10 -10 20 20">' + pictures[digit] + "</svg>";
    }

    function pencilNote(name, digit) {
      return "p" + name.slice(1) + "d" + digit;
    }

    function set(key, value) {
      if ((work[key] || "") === value) return;
      if (!(key in pending)) pending[key] = work[key] || "";
      show(key, value);
    }

    function toggle(note) {
      set(note, work[note] ? "" : "1");
    }

    function restore(values) {
      for (var key in values) set(key, values[key]);
    }

    // What was there before goes on the given pile. A new move leaves nothing to redo.
    function commit(pile) {
      var before = pending;
      pending = {};
      for (var key in before) if (before[key] === work[key]) delete before[key];
      if (Object.keys(before).length) {
        if (!pile) memory.undone = [];
        (pile || memory.done).push(before);
        notesField.value = Object.keys(work).filter(function (each) { return work[each] && !slots[each]; }).join();
        var change = document.createEvent("Event");
        change.initEvent("change", true, false);
        notesField.dispatchEvent(change);
      }
      refresh();
    }

    function travel(isRedo) {
      if (gesture === "move") return tools[+isRedo].click();
      restore((isRedo ? memory.undone : memory.done).pop());
      commit(isRedo ? memory.done : memory.undone);
    }

    function refresh() {
      tools[0].disabled = !memory.done.length;
      tools[1].disabled = !memory.undone.length;
      if (selected) select(selected);
    }

    // Takes the work from the form: at first, and when the saving script has changed it.
    function load() {
      var key, fresh = {};
      for (key in work) fresh[key] = "";
      notesField.value.split(",").forEach(function (note) { if (/^[pxf]\d/.test(note)) fresh[note] = "1"; });
      for (key in slots) fresh[key] = slots[key].filter(function (control) {
        return control.checked || gesture === "type";
      })[0].value.replace(".", "");
      var old = work;
      work = fresh;
      for (key in fresh) if (fresh[key] !== (old[key] || "")) show(key, fresh[key]);
      refresh();
    }

    // Places, in half cells as on the server

    function at(row, column) {
      var line = table.rows[(row - tracks[0]) / tracks[2]];
      return line && line.cells[(column - tracks[1]) / tracks[2]];
    }

    function spotOf(cell) {
      return [tracks[0] + tracks[2] * cell.parentNode.rowIndex, tracks[1] + tracks[2] * cell.cellIndex];
    }

    function nameIn(cell) {
      var input = cell && cell.querySelector("input");
      return input ? input.name : cell && data(cell, "follows");
    }

    function choice(name, place) {
      var radio = slots[name][place];
      return radio ? radio.value.replace(".", "") : "";
    }

    function next(name) {
      return choice(name, !work[name] ? 1 : work[name] === choice(name, 1) ? 2 : 0);
    }

    function flipped(name, place) {
      return work[name] === choice(name, place) ? "" : choice(name, place);
    }

    function focusIn(cell) {
      var stop = cell && (cell.querySelector(":checked") || cell.querySelector("input,button") || cell.hasAttribute("tabindex") && cell);
      if (stop) stop.focus(drag ? { preventScroll: true, focusVisible: false } : {});
      return stop;
    }

    // Digits

    function select(cell) {
      var spot = spotOf(cell), digit = data(cell, "digit");
      function tint(other, classes) {
        other.className = classes;
        tinted.push(other);
      }
      tinted.splice(0).forEach(function (other) { other.className = ""; });
      // A line ends at a cell that holds no digit, as a kakuro's run does.
      for (var key in ARROWS) {
        for (var far = 2, other; (other = at(spot[0] + far * ARROWS[key][0], spot[1] + far * ARROWS[key][1])) && data(other, "digit") !== null; far += 2) tint(other, "b-in-line");
      }
      if (digit) all('[data-digit="' + digit + '"]', table).forEach(function (same) { tint(same, "b-alike"); });
      tint(selected = cell, "b-selected");
    }

    function enter(digit, isPencil) {
      if (!selected) focusIn(table.querySelector("[data-next]") || table.querySelector("[data-digit='']") || cellOf(table.querySelector("input")));
      var name = nameIn(selected);
      if (!name) return;
      // Erase takes the digit first, and then the pencil marks under it.
      if (!digit && !work[name]) for (var each in pictures) set(pencilNote(name, each), "");
      if (digit && (isPencil || memory.pencil)) {
        set(pencilNote(name, digit), work[name] || !work[pencilNote(name, digit)] ? "1" : "");
        digit = "";
      }
      set(name, digit);
      commit();
    }

    function usePencil(isOn) {
      board.classList.toggle("b-pencilling", memory.pencil = !!isOn);
      tools[2].setAttribute("aria-pressed", memory.pencil);
    }

    // The keyboard has its own keys for all of these, so Tab goes from the grid to Check.
    function button(parent, html, action) {
      var node = add(parent, "button", "plain");
      node.type = "button";
      node.tabIndex = -1;
      node.innerHTML = html;
      node.onclick = action;
      node.onmousedown = function (event) { event.preventDefault(); };
      return node;
    }

    // Drags

    function pointed(event) {
      var picture = table.nextSibling, box = picture.getBoundingClientRect(), view = picture.viewBox.baseVal;
      var scale = view.width / box.width;
      return [(view.y + (event.clientY - box.top) * scale) / 10, (view.x + (event.clientX - box.left) * scale) / 10];
    }

    // Drags go from cell to cell, or from dot to dot where the slots include the rim.
    function nearestNode(point) {
      var odd = gesture === "trace" && nameIn(at(0, 1)) ? 0 : 1;
      return point.map(function (place) { return 2 * Math.round((place - odd) / 2) + odd; });
    }

    function nearestSlot(point) {
      if (!isLines) return nameIn(at.apply(null, nearestNode(point)));
      var sum = 2 * Math.floor((point[0] + point[1]) / 2) + 1, difference = 2 * Math.floor((point[0] - point[1]) / 2) + 1;
      return nameIn(at((sum + difference) / 2, (sum - difference) / 2));
    }

    function stroke(from, to) {
      var name = nameIn(isLines ? at((from[0] + to[0]) / 2, (from[1] + to[1]) / 2) : at(to[0], to[1]));
      if (!name || name in pending || gesture === "span" && "value" in drag) return;
      if (!("value" in drag)) {
        drag.old = work[name];
        drag.value = drag.isSecond ? flipped(name, 2) : gesture === "trace" ? flipped(name, 1) : next(name);
      }
      // Painting spares the cells that hold something else.
      if (isLines || work[name] === drag.old) set(name, drag.value);
    }

    function frame(from, to) {
      var top = Math.min(from[0], to[0]) - 1, bottom = Math.max(from[0], to[0]) + 1;
      var left = Math.min(from[1], to[1]) - 1, right = Math.max(from[1], to[1]) + 1;
      restore(pending);
      for (var row = top; row <= bottom; row++) for (var column = left; column <= right; column++) {
        var name = nameIn(at(row, column)), isRim = row === top || row === bottom || column === left || column === right;
        if (name) set(name, isRim && !drag.isSecond ? choice(name, 1) : "");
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
      else crossOff(drag.event);
      return true;
    }

    function press(event) {
      if (!event.isPrimary || event.button % 2 || !cellOf(event.target)) return;
      var point = pointed(event), node = nearestNode(point);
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
          restore(pending);
          pending = {};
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
      if (event.type === "pointercancel") restore(pending);
      else if (!drag.hasMoved && !tapCorner(first) && !crossOff(drag.event) && name) {
        if (isLines) set(name, drag.isSecond ? flipped(name, 2) : next(name));
        touched = cellOf(slots[name][0]);
        if (event.pointerType !== "touch") focusIn(touched);
      }
      drag = null;
      commit();
    }

    // Of a margin's numbers, the nearest to the tap.
    function crossOff(event) {
      var best, least = Infinity, cell = cellOf(event.target);
      if (cell) all("[data-note]", cell).forEach(function (clue) {
        var box = clue.getBoundingClientRect();
        var far = Math.abs(box.left + box.right - 2 * event.clientX) + Math.abs(box.top + box.bottom - 2 * event.clientY);
        if (far < least) { least = far; best = clue; }
      });
      if (best) toggle(data(best, "note"));
      return best;
    }

    // A finger's tap is taken as it lifts, since the click and focus that a browser makes of it
    // cost more than all the rest. The focus follows when a key is pressed.
    function tap(event) {
      var cell = cellOf(event.target), tool = event.target;
      while (tool && tool.type !== "button") tool = tool.parentNode;
      isTapped = event.pointerType === "touch" && (cell || tool);
      if (!isTapped) return;
      if (tool) tool.click();
      else if (pad && crossOff(event)) commit();
      else if (pad && data(cell, "digit") !== null) select(touched = cell);
    }

    // Keys

    function wake(event) {
      if (touched && focusIn(touched) && !table.contains(event.target)) onKey(event);
      touched = null;
    }

    function moveFocus(cell, step, draws) {
      var spot = spotOf(cell), node = draws && nearestNode(spot), far = 1, other;
      if (draws && at(node[0] + 2 * step[0], node[1] + 2 * step[1])) {
        drag = {};
        stroke(node, spot = [node[0] + 2 * step[0], node[1] + 2 * step[1]]);
        drag = null;
        commit();
        return focusIn(at(spot[0], spot[1]));
      }
      do {
        other = at(spot[0] + far * tracks[2] * step[0], spot[1] + far * tracks[2] * step[1]);
        far++;
      } while (other && !focusIn(other));
    }

    function onKey(event) {
      var cell = cellOf(document.activeElement), code = event.keyCode, key = latin(event.key), name = nameIn(cell);
      var erases = code === 8 || code === 46, clues = all("[data-note]", cell);
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (ARROWS[code]) {
        moveFocus(cell, ARROWS[code], event.shiftKey && isLines && gesture !== "frame");
      } else if (gesture === "move") {
        // Tab leaves a Go board at once, and comes back to the same point.
        if (code === 9) all("button", table).forEach(function (point) { point.tabIndex = point === event.target ? 0 : -1; });
        return;
      } else if (code === 32 && clues.length) {
        // Each press crosses off one more number, and the last brings them all back.
        var open = clues.filter(function (clue) { return !work[data(clue, "note")]; });
        (open.length ? [open[0]] : clues).forEach(function (clue) { toggle(data(clue, "note")); });
        commit();
      } else if (gesture === "type") {
        // A digit's key that gives another sign is shifted, or on a French keyboard is not.
        var digit = key in pictures ? key : String.fromCharCode(code);
        if (digit in pictures) enter(digit, event.shiftKey && digit !== key);
        else if (erases || key === "0") enter("");
        else if (code === 32) usePencil(!memory.pencil);
        else return;
      } else if (name) {
        var value = erases ? "" : code === 32 || code === 13 ? next(name) : /^x$/i.test(key) ? choice(name, 2) : key;
        if (value && value !== choice(name, 1) && value !== choice(name, 2)) return;
        if (!event.repeat) set(name, value);
        commit();
        focusIn(cell);
      } else if (code !== 32) return;
      event.preventDefault();
    }

    // The server plays a board of moves, so Undo and Redo post the line to go back or on to.
    function offerRedo() {
      var moves = data(board, "moves"), undo = board.querySelector("[value=undo]");
      var redo = add(undo.parentNode, "button", "plain", undo.nextSibling.nextSibling);
      if ((memory.far + " ").indexOf(moves && moves + " ")) memory.far = moves;
      if (!moves && memory.cleared) undo.value = "=" + memory.cleared;
      else memory.cleared = "";
      redo.id = "go-redo";
      redo.name = "move";
      redo.value = "=" + memory.far.split(" ").slice(0, moves ? moves.split(" ").length + 2 : 2).join(" ");
      redo.textContent = words[1];
      redo.disabled = memory.far === moves;
      tools = [undo, redo];
    }

    function clear(event) {
      if (gesture === "move") return (memory.cleared = data(board, "moves") || memory.cleared);
      event.preventDefault();
      event.stopPropagation();
      for (var key in work) set(key, "");
      commit();
    }

    board.className += " b-scripted";
    table.addEventListener("keydown", onKey);
    current = { board: board, wake: wake, rest: function () { touched = null; }, travel: travel, clear: clear, load: notesField && load };
    if (gesture === "move") return offerRedo();

    all("input", table).forEach(function (input) {
      (slots[input.name] = slots[input.name] || []).push(input);
      if (gesture !== "type") return;
      input.setAttribute("inputmode", "none");
      cellOf(input).setAttribute("data-digit", "");
    });
    all("[data-note]", board).forEach(function (mark) { marks[data(mark, "note")] = mark; });
    var pad = gesture === "type" && add(side, "div", "b-pad", help), bar = add(side, "div", "b-tools", help);
    all("[data-key]", board).forEach(function (picture) {
      var digit = data(picture, "key");
      pictures[digit] = picture.innerHTML;
      button(pad, digit, function () { enter(digit); });
    });
    tools = [
      function () { travel(false); }, function () { travel(true); },
      function () { usePencil(!memory.pencil); }, function () { enter(""); }
    ].slice(0, pad ? 4 : 2).map(function (action, place) {
      var tool = button(bar, '<svg viewBox="0 0 24 24" aria-hidden="true"><path d="' + ICONS[place] + '"/></svg>', action);
      tool.appendChild(document.createTextNode(words[place]));
      return tool;
    });

    // What did not come through us: a screen reader's choice, a paste, another way of typing.
    board.addEventListener(pad ? "input" : "change", function (event) {
      var control = event.target, name = control.name;
      if (control === notesField) return;
      if (control.type === "checkbox") toggle(data(control, "note"));
      else if (!pad) set(name, control.value.replace(".", ""));
      else {
        var typed = latin(control.value.replace(work[name], "").trim().slice(-1));
        set(name, typed in pictures ? typed : control.value && work[name]);
        showDigit(name);
      }
      commit();
    });
    table.addEventListener("contextmenu", function (event) {
      event.preventDefault();
      if (pad && focusIn(cellOf(event.target))) usePencil(!memory.pencil);
    });
    if (pad) {
      usePencil(memory.pencil);
      table.addEventListener("focusin", function (event) {
        if (data(cellOf(event.target), "digit") !== null) select(cellOf(event.target));
      });
      table.addEventListener("click", function (event) { if (crossOff(event)) commit(); });
    } else if (window.PointerEvent) {
      board.className += " b-dragged";
      table.onpointerdown = press;
      table.onpointermove = slide;
      table.onpointerup = table.onpointercancel = release;
    }
    board.addEventListener("pointerup", tap);
    board.addEventListener("touchend", function (event) {
      if (isTapped && event.cancelable) event.preventDefault();
      isTapped = false;
    });
    load();
  }

  function start() {
    // The plain layer has nothing to drag on.
    if (window.CSS && CSS.supports) all(".board.live:not(.b-scripted)", document).forEach(play);
  }

  function isPlaying() {
    return current && document.body.contains(current.board);
  }

  document.addEventListener("keydown", function (event) { if (isPlaying()) current.wake(event); }, true);
  document.addEventListener("focusin", function () { if (current) current.rest(); });
  document.addEventListener("keydown", function (event) {
    var isTyping = /text|search/.test(event.target.type) && !cellOf(event.target);
    if (!isPlaying() || isTyping || event.altKey || !(event.ctrlKey || event.metaKey)) return;
    if (event.keyCode !== 89 && event.keyCode !== 90) return;
    event.preventDefault();
    current.travel(event.keyCode === 89 || event.shiftKey);
  });
  document.addEventListener("click", function (event) {
    if (isPlaying() && data(event.target, "board") === "clear") current.clear(event);
  }, true);
  document.addEventListener("board:load", function () {
    if (isPlaying() && current.load) current.load();
  }, true);
  document.addEventListener("htmx:afterSwap", start);
  start();
})();
