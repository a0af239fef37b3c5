/* A board of moves. The server plays it, so Undo and Redo post the line to go back or on to. */
function movesOn(board, grid, memory) {
  var moves = data(board, "moves"), undo = board.querySelector("[value=undo]");
  var redo = add(undo.parentNode, "button", "plain", undo.nextSibling.nextSibling);
  var stone = board.querySelector(".b-task svg").cloneNode(true);

  function lift() {
    if (stone.parentNode) stone.parentNode.removeChild(stone);
  }

  // A faint stone shows the tap on an empty point until the server has answered, or has failed to.
  function lay(cell) {
    var point = cell && cell.querySelector("button");
    if (point && point.textContent === ".") cell.appendChild(stone);
    return point;
  }

  if ((memory.far + " ").indexOf(moves && moves + " ")) memory.far = moves;
  if (!moves && memory.cleared) undo.value = "=" + memory.cleared;
  else memory.cleared = "";
  redo.id = "go-redo";
  redo.name = "move";
  redo.value = "=" + memory.far.split(" ").slice(0, moves ? moves.split(" ").length + 2 : 2).join(" ");
  redo.textContent = wordFor(board, REDO);
  redo.disabled = memory.far === moves;

  stone.setAttribute("opacity", 0.6);
  undo.form.addEventListener("htmx:afterRequest", lift);
  grid.table.addEventListener("click", function (event) { lay(cellOf(event.target)); });
  takeTaps(board, function (cell) {
    var point = lay(cell);
    if (point) afterDrawing(function () { point.click(); });
  });

  return {
    travel: function (isRedo) {
      (isRedo ? redo : undo).click();
    },
    clear: function () {
      memory.cleared = moves || memory.cleared;
    }
  };
}
