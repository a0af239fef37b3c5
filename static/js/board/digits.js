/* Typed digits: the pad, pencil marks, and the tints around the selected cell. */

// Arabic, Persian and full-width digits all begin at a multiple of 16.
function latin(key) {
  return /^[\u0660-\u0669\u06f0-\u06f9\uff10-\uff19]$/.test(key) ? "" + key.charCodeAt(0) % 16 : key;
}

function digitsOn(board, grid, work, memory) {
  var table = grid.table, values = work.values, pad = addRow(board, "b-pad");
  var pictures = {}, tinted = [], selected;
  var pencil = addTool(board, PENCIL, togglePencil);

  function pencilNote(name, digit) {
    return "p" + name.slice(1) + "d" + digit;
  }

  function show(name) {
    if (!work.slots[name]) return;
    var input = work.slots[name][0], box = input.parentNode, digit = values[name] || "", noted = "";
    var small = Object.keys(pictures).map(function (each) {
      var isNoted = !digit && values[pencilNote(name, each)];
      if (isNoted) noted += " " + each;
      return "<span>" + (isNoted ? each : "") + "</span>";
    });
    input.value = digit;
    input.setAttribute("aria-description", noted && pencil.textContent + noted);
    box.parentNode.setAttribute("data-digit", digit);
    while (input.nextSibling) box.removeChild(input.nextSibling);
    if (noted) add(box, "small", "").innerHTML = small.join("");
    if (pictures[digit]) add(box, "span", "").innerHTML = '<svg viewBox="-10 -10 20 20">' + pictures[digit] + "</svg>";
  }

  function holdsDigit(cell) {
    return cell && data(cell, "digit") !== null;
  }

  function select(cell) {
    var spot = grid.spotOf(cell), digit = data(cell, "digit"), old = tinted.splice(0);
    function tint(other, classes) {
      other.tint = classes;
      tinted.push(other);
    }
    old.forEach(function (other) { other.tint = ""; });
    // A line ends at a cell that holds no digit, as a kakuro's run does.
    for (var key in ARROWS) {
      for (var far = 2, other; holdsDigit(other = grid.at(spot[0] + far * ARROWS[key][0], spot[1] + far * ARROWS[key][1])); far += 2) tint(other, "b-in-line");
    }
    if (digit) all('[data-digit="' + digit + '"]', table).forEach(function (same) { tint(same, "b-alike"); });
    tint(selected = cell, "b-selected");
    // Only a cell whose tint changes is styled again.
    old.concat(tinted).forEach(function (other) { if (other.className !== other.tint) other.className = other.tint; });
  }

  function enter(digit, isPencil) {
    if (!selected) focusIn(table.querySelector("[data-next]") || table.querySelector("[data-digit='']") || cellOf(table.querySelector("input")));
    var name = nameIn(selected);
    if (!name) return;
    // Erase takes the digit first, and then the pencil marks under it.
    if (!digit && !values[name]) for (var each in pictures) work.set(pencilNote(name, each), "");
    if (digit && (isPencil || memory.pencil)) {
      work.set(pencilNote(name, digit), values[name] || !values[pencilNote(name, digit)] ? "1" : "");
      digit = "";
    }
    work.set(name, digit);
    work.commit();
  }

  function usePencil(isOn) {
    board.classList.toggle("b-pencilling", memory.pencil = !!isOn);
    pencil.setAttribute("aria-pressed", memory.pencil);
  }

  function togglePencil() {
    usePencil(!memory.pencil);
  }

  all("input", table).forEach(function (input) {
    input.setAttribute("inputmode", "none");
    cellOf(input).setAttribute("data-digit", "");
  });
  all("[data-key]", board).forEach(function (picture) {
    var digit = data(picture, "key");
    pictures[digit] = picture.innerHTML;
    addButton(pad, digit, function () { enter(digit); });
  });
  addTool(board, ERASER, function () { enter(""); });
  usePencil(memory.pencil);

  // What did not come through us: a paste, or another way of typing.
  table.addEventListener("input", function (event) {
    var control = event.target, name = control.name;
    var typed = latin(control.value.replace(values[name], "").trim().slice(-1));
    work.set(name, typed in pictures ? typed : control.value && values[name]);
    show(name);
    work.commit();
  });
  table.addEventListener("contextmenu", function (event) {
    if (focusIn(cellOf(event.target))) togglePencil();
  });
  table.addEventListener("focusin", function (event) {
    if (holdsDigit(cellOf(event.target))) select(cellOf(event.target));
  });
  table.addEventListener("click", function (event) { if (crossOff(work, event)) work.commit(); });

  return {
    show: show,
    refresh: function () {
      if (selected) select(selected);
    },
    onTap: function (cell, event) {
      if (crossOff(work, event)) work.commit();
      else if (holdsDigit(cell)) select(grid.touched = cell);
    },
    onKey: function (event, key) {
      // A digit's key that gives another sign is shifted, or on a French keyboard is not.
      var code = event.keyCode, digit = key in pictures ? key : String.fromCharCode(code);
      if (digit in pictures) enter(digit, event.shiftKey && digit !== key);
      else if (code === 8 || code === 46 || key === "0") enter("");
      else if (code === 32) togglePencil();
      else return;
      event.preventDefault();
    }
  };
}
