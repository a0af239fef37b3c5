/* Back skips a form that was sent, and goes to its data-back. It would otherwise offer to make
   a second contest, or to send a list again. If a field named in data-previews is filled, the form
   only leads to a preview, from which Back returns to what was typed. */
(function () {
  var here = location.href;
  document.addEventListener("submit", function (event) {
    var form = event.target, back = form.getAttribute("data-back");
    var previews = (form.getAttribute("data-previews") || "").split(" ");
    if (!back || previews.some(function (name) { return name && form[name].value.trim(); })) return;
    if (!form.getAttribute("action")) form.setAttribute("action", here);
    history.replaceState(null, "", back);
    window.onpageshow = function () { location.reload(); }; // if the browser kept this page
  });
})();
