/* Makes the countdown tick between polls, and moves the page on when it reaches zero. */
(function () {
  "use strict";
  var shown = null;
  var endsAt = null;
  var lastSeconds = null;
  var isWarningDue = false;

  // The device's own date may be wrong or may jump, so only elapsed time is used.
  function elapsed() {
    return window.performance && performance.now ? performance.now() : +new Date();
  }

  function two(number) {
    return (number < 10 ? "0" : "") + number;
  }

  function face(seconds) {
    var minutes = Math.floor(seconds / 60);
    var front = minutes < 60 ? minutes : Math.floor(minutes / 60) + ":" + two(minutes % 60);
    return front + ":" + two(seconds % 60);
  }

  function askServer() {
    var poll = document.querySelector(".poll");
    if (poll && window.htmx) htmx.trigger(poll, "due");
  }

  // The break's page brings the Start button with it, so that everyone gets it at the same instant.
  function showNextStage() {
    var next = document.getElementById("next-stage");
    var live = document.getElementById("live");
    if (!next || !window.htmx) return false;
    htmx.trigger(live, "htmx:abort");
    htmx.trigger(live, "htmx:beforeSwap", { shouldSwap: true, target: live, requestConfig: {} });
    live.innerHTML = data(next, "html");
    htmx.process(live);
    htmx.trigger(live, "htmx:afterSettle");
    shown = document.getElementById("countdown");
    endsAt += Number(data(shown, "ms-left"));
    return true;
  }

  function tick() {
    var clock = document.querySelector(".countdown");
    if (clock !== shown) {
      var left = clock && data(clock, "ms-left");
      shown = clock;
      endsAt = left ? elapsed() + Number(left) : null;
      lastSeconds = null;
    }
    if (!clock || endsAt === null || / still/.test(clock.className)) return;
    var seconds = Math.max(0, Math.ceil((endsAt - elapsed()) / 1000));
    var warning = data(clock, "last-minute");
    if (clock.textContent !== face(seconds)) clock.textContent = face(seconds);
    if (warning && seconds <= 60) {
      if (!/ hurry/.test(clock.className)) clock.className += " hurry";
      if (isWarningDue) document.getElementById("say").textContent = warning;
    }
    isWarningDue = warning && seconds > 60;
    if (seconds === 0 && lastSeconds > 0) {
      lastSeconds = 0; // cancelling a poll makes it tick again
      if (showNextStage()) return tick();
      // Spread out, so that a whole hall does not ask in the same instant.
      setTimeout(askServer, 50 + Math.random() * (data(clock, "spread-ms") || 500));
    }
    lastSeconds = seconds;
  }

  document.addEventListener("htmx:afterRequest", function (event) {
    var left = event.detail.xhr.getResponseHeader("X-Ms-Left");
    var again = event.detail.xhr.getResponseHeader("X-Again");
    if (left) endsAt = elapsed() + Number(left);
    if (again && event.detail.elt === shown) setTimeout(askServer, again);
    tick();
  });
  document.addEventListener("htmx:afterSwap", tick);
  document.addEventListener("visibilitychange", askServer);
  window.addEventListener("online", askServer);
  setInterval(tick, 200);
  tick();
})();
