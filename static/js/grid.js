/* Keys for every board: a table whose cells hold the controls. Boards also work without this. */
(function () {
  "use strict";
  var STEPS = { 37: [0, -1], 38: [-1, 0], 39: [0, 1], 40: [1, 0] };
  var CONTROLS = "input:not([type=hidden]):not([disabled]),button:not([disabled])";
  /* The place, among a shading cell's three radio buttons, of the one that a key picks. */
  var PICKS = { Backspace: 0, Delete: 0, x: 2, X: 2 };

  /* The two ways to use the keyboard differ, and CSS shows the help for the right one. */
  document.documentElement.className += " arrow-keys";

  function enclosing(node, test) {
    while (node && !test.test(node.nodeName + " " + node.className + " ")) node = node.parentNode;
    return node;
  }

  function focusIn(cell) {
    var control = cell && (cell.querySelector(":checked") || cell.querySelector(CONTROLS));
    if (!control) return false;
    control.focus();
    /* Typing then replaces the digit. */
    if (control.select) control.select();
    return true;
  }

  /* Walls, givens and signs hold no control, and are stepped over. */
  function move(cell, step) {
    var rows = enclosing(cell, /^TABLE /).rows;
    var row = cell.parentNode.rowIndex;
    var column = cell.cellIndex;
    do {
      row += step[0];
      column += step[1];
    } while (rows[row] && column >= 0 && column < 200 && !focusIn(rows[row].cells[column]));
  }

  /* Arabic, Persian and full-width digits all begin at a multiple of 16. */
  function latinDigit(key) {
    return /^[\u0660-\u0669\u06f0-\u06f9\uff10-\uff19]$/.test(key) ? "" + key.charCodeAt(0) % 16 : key;
  }

  function pick(radios, current, event) {
    var cycles = event.keyCode === 32 || event.keyCode === 13;
    for (var i = 0; i < radios.length; i++) {
      if (cycles && radios[i] === current) return radios[(i + 1) % radios.length];
      if (radios[i].value === latinDigit(event.key)) return radios[i];
    }
    return radios[PICKS[event.key]];
  }

  document.addEventListener("keydown", function (event) {
    var control = event.target;
    var cell = enclosing(control, /^TD /);
    if (!enclosing(cell, / board /) || event.altKey || event.ctrlKey || event.metaKey) return;
    if (STEPS[event.keyCode]) {
      event.preventDefault();
      move(cell, STEPS[event.keyCode]);
    } else if (event.keyCode === 9 && control.type === "submit") {
      /* Tab leaves a Go board at once, and comes back to the same point. */
      [].forEach.call(enclosing(cell, /^TABLE /).querySelectorAll("button"), function (point) {
        point.tabIndex = point === control ? 0 : -1;
      });
    } else if (control.type === "radio") {
      var radio = pick(cell.querySelectorAll("input"), control, event);
      if (!radio) return;
      event.preventDefault();
      radio.focus();
      /* A click checks it and fires "change". */
      if (!event.repeat) radio.click();
    }
  });
})();
