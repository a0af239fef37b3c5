/* Brings the page's board to life with the parts in board/. Boards also work without script. */
(function () {
  // It outlasts a board that the server draws again, as after Check.
  var memory = {};
  var board, grid, work, digits;

  function playSlots() {
    var undo = addTool(board, UNDO, function () { work.travel(false); });
    var redo = addTool(board, REDO, function () { work.travel(true); });
    work = workOn(board, memory, function (name) { digits.show(name); }, function () {
      undo.disabled = !memory.done.length;
      redo.disabled = !memory.undone.length;
      if (digits) digits.refresh();
    });
    if (grid.gesture === "type") digits = digitsOn(board, grid, work, memory);
    else if (window.PointerEvent) dragsOn(board, grid, work);
    takeTaps(board, digits && digits.onTap);
    grid.table.addEventListener("contextmenu", function (event) { event.preventDefault(); });
    work.load();
  }

  function start() {
    var fresh = document.querySelector(".board.live:not(.b-scripted)");
    // The plain layer has nothing to drag on.
    if (!fresh || !window.CSS || !CSS.supports) return;
    board = fresh;
    board.className += " b-scripted";
    grid = gridOf(board);
    digits = null;
    if (memory.puzzle !== data(board, "puzzle")) memory = { puzzle: data(board, "puzzle"), done: [], undone: [], far: "" };
    grid.table.addEventListener("keydown", function (event) { onKey(grid, work, digits, event); });
    if (grid.gesture === "move") work = movesOn(board, grid, memory);
    else playSlots();
  }

  function on(name, act) {
    document.addEventListener(name, function (event) {
      if (board && document.body.contains(board)) act(event);
    }, true);
  }

  on("keydown", function (event) {
    if (focusIn(grid.touched) && !grid.table.contains(event.target)) onKey(grid, work, digits, event);
    grid.touched = null;
    var isTyping = /text|search/.test(event.target.type) && !cellOf(event.target);
    if (isTyping || event.altKey || !(event.ctrlKey || event.metaKey)) return;
    if (event.keyCode !== 89 && event.keyCode !== 90) return;
    event.preventDefault();
    work.travel(event.keyCode === 89 || event.shiftKey);
  });
  on("focusin", function () { grid.touched = null; });
  on("click", function (event) { if (data(event.target, "board") === "clear") work.clear(event); });
  on("board:load", function () { if (work.load) work.load(); });
  document.addEventListener("htmx:afterSwap", start);
  start();
})();
