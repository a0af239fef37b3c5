/* Back skips a form that was sent, and goes to its data-back. It would otherwise offer to make
   a second contest, or to send a list again. */
(function () {
  var here = location.href;
  document.addEventListener("submit", function (event) {
    var form = event.target, back = form.getAttribute("data-back");
    if (!back) return;
    if (!form.getAttribute("action")) form.setAttribute("action", here);
    history.replaceState(null, "", back);
    window.onpageshow = function () { location.reload(); }; // if the browser kept this page
  });
})();
