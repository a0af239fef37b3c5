/* A board's cells by their places, in half cells as on the server. */
var ARROWS = { 37: [0, -1], 38: [-1, 0], 39: [0, 1], 40: [1, 0] };

function gridOf(board) {
  var table = board.querySelector("table"), tracks = data(table, "tracks").split(" ").map(Number);
  var gesture = data(board, "gesture");

  function at(row, column) {
    var line = table.rows[(row - tracks[0]) / tracks[2]];
    return line && line.cells[(column - tracks[1]) / tracks[2]];
  }

  function spotOf(cell) {
    return [tracks[0] + tracks[2] * cell.parentNode.rowIndex, tracks[1] + tracks[2] * cell.cellIndex];
  }

  // Lines go from cell to cell, or from dot to dot where the slots include the rim.
  function nearestNode(point) {
    var odd = gesture === "trace" && nameIn(at(0, 1)) ? 0 : 1;
    return point.map(function (place) { return 2 * Math.round((place - odd) / 2) + odd; });
  }

  // `touched` is the cell that a finger last tapped, where the focus goes when a key is pressed.
  return {
    table: table, gesture: gesture, isLines: /b-lines/.test(board.className), step: tracks[2],
    at: at, spotOf: spotOf, nearestNode: nearestNode, touched: null
  };
}
