/* The work on a board: a map from a slot's field name, or a note's token, to its value.

   Each gesture changes the controls at once, and then commits the difference: one step to undo,
   and one "change". `showDigit` draws a typed slot, and `refresh` follows every commit. */
function workOn(board, memory, showDigit, refresh) {
  var notesField = board.querySelector("[name=notes]"), isTyped = data(board, "gesture") === "type";
  var slots = {}, marks = {}, values = {}, pending = {};

  function show(key, value) {
    var controls = slots[key], mark = marks[key];
    values[key] = value;
    if (mark && mark.type) mark.checked = !!value;
    else if (mark) mark.setAttribute("class", value ? "b-crossed" : "");
    else if (isTyped) showDigit(controls ? key : "c" + parseInt(key.slice(1), 10));
    else if (controls) controls.forEach(function (radio) { if (radio.value === (value || ".")) radio.checked = true; });
  }

  function set(key, value) {
    if ((values[key] || "") === value) return;
    if (!(key in pending)) pending[key] = values[key] || "";
    show(key, value);
  }

  function restore(old) {
    for (var key in old) set(key, old[key]);
  }

  // What was there before goes on the given pile. A new move leaves nothing to redo.
  function commit(pile) {
    var before = pending;
    pending = {};
    for (var key in before) if (before[key] === (values[key] || "")) delete before[key];
    if (Object.keys(before).length) {
      if (!pile) memory.undone = [];
      (pile || memory.done).push(before);
      notesField.value = Object.keys(values).filter(function (key) { return values[key] && !slots[key]; }).join();
      fire(notesField, "change");
    }
    refresh();
  }

  function choice(name, place) {
    var radio = slots[name][place];
    return radio ? radio.value.replace(".", "") : "";
  }

  all("td input", board).forEach(function (input) { (slots[input.name] = slots[input.name] || []).push(input); });
  all("[data-note]", board).forEach(function (mark) { marks[data(mark, "note")] = mark; });
  // What did not come through us, such as a screen reader's choice.
  board.addEventListener("change", function (event) {
    var control = event.target;
    if (isTyped || control === notesField) return;
    if (control.type === "checkbox") set(data(control, "note"), control.checked ? "1" : "");
    else set(control.name, control.value.replace(".", ""));
    commit();
  });

  return {
    slots: slots, values: values, set: set, commit: commit, choice: choice,
    toggle: function (note) {
      set(note, values[note] ? "" : "1");
    },
    next: function (name) {
      return choice(name, !values[name] ? 1 : values[name] === choice(name, 1) ? 2 : 0);
    },
    flipped: function (name, place) {
      return values[name] === choice(name, place) ? "" : choice(name, place);
    },
    isPending: function (key) {
      return key in pending;
    },
    cancel: function () {
      restore(pending);
      pending = {};
    },
    travel: function (isRedo) {
      restore((isRedo ? memory.undone : memory.done).pop());
      commit(isRedo ? memory.done : memory.undone);
    },
    clear: function (event) {
      event.preventDefault();
      event.stopPropagation();
      for (var key in values) set(key, "");
      commit();
    },
    // Takes the work from the form: at first, and when the saving script has changed it.
    load: function () {
      var key, fresh = {};
      for (key in values) fresh[key] = "";
      notesField.value.split(",").forEach(function (note) { if (/^[pxf]\d/.test(note)) fresh[note] = "1"; });
      for (key in slots) fresh[key] = slots[key].filter(function (control) {
        return control.checked || isTyped;
      })[0].value.replace(".", "");
      // Drawing a pencil mark writes its slot's digit too, so every value is set before any is drawn.
      Object.keys(fresh).filter(function (key) {
        return (values[key] || "") !== (values[key] = fresh[key]);
      }).forEach(function (key) { show(key, fresh[key]); });
      if (memory.values === values) return refresh();
      // What the server changed in drawing the board again, as for a hint, is a step to undo too.
      pending = memory.values || {};
      memory.values = values;
      commit();
    }
  };
}

// Of a margin's numbers, the nearest to the tap.
function crossOff(work, event) {
  var best, least = Infinity, cell = cellOf(event.target);
  if (cell) all("[data-note]", cell).forEach(function (clue) {
    var box = clue.getBoundingClientRect();
    var far = Math.abs(box.left + box.right - 2 * event.clientX) + Math.abs(box.top + box.bottom - 2 * event.clientY);
    if (far < least) { least = far; best = clue; }
  });
  if (best) work.toggle(data(best, "note"));
  return best;
}
