/* Tells of connection trouble, and saves entries while a pupil works. */
(function () {
  "use strict";
  var trouble = document.getElementById("trouble");
  var unsaved = null;
  var saveTimer = null;
  var isUnsent = false;

  function tell(kind) {
    var text = kind ? trouble.getAttribute("data-" + kind) : "";
    if (trouble.textContent !== text) trouble.textContent = text;
    trouble.className = kind ? "note" : "";
  }

  function onFailure(event) {
    if (event.detail.requestConfig.verb === "post") isUnsent = true;
    tell(isUnsent ? "unsent" : "reconnecting");
  }

  document.addEventListener("htmx:sendError", onFailure);
  document.addEventListener("htmx:timeout", onFailure);
  document.addEventListener("htmx:responseError", onFailure);
  document.addEventListener("htmx:beforeOnLoad", function (event) {
    if (event.detail.xhr.status >= 400) return;
    // A poll that gets through does not make up for a Check that did not.
    if (event.detail.requestConfig.verb === "post") isUnsent = false;
    if (!isUnsent) tell(null);
  });

  function saveSoon(form) {
    unsaved = form;
    saveTimer = saveTimer || setTimeout(save, form.getAttribute("data-save-ms"));
  }

  function forgetUnsaved() {
    clearTimeout(saveTimer);
    saveTimer = unsaved = null;
  }

  function save(event) {
    var form = unsaved;
    forgetUnsaved();
    if (!form || !window.FormData) return;
    var url = form.getAttribute("data-save");
    if (event && event.type === "pagehide" && navigator.sendBeacon) {
      navigator.sendBeacon(url, new FormData(form));
      return;
    }
    var request = new XMLHttpRequest();
    request.open("POST", url);
    request.timeout = 10000;
    request.onloadend = function () {
      var failed = request.status === 0 || request.status >= 500;
      if (failed && document.body.contains(form)) saveSoon(form);
    };
    request.send(new FormData(form));
  }

  function onEdit(event) {
    var form = event.target.form;
    if (form && form.getAttribute("data-save")) saveSoon(form);
  }

  document.addEventListener("input", onEdit);
  document.addEventListener("change", onEdit);
  window.addEventListener("pagehide", save);

  document.addEventListener("click", function (event) {
    var question = event.target.getAttribute("data-confirm");
    if (!question) return;
    if (window.confirm(question)) forgetUnsaved();
    else event.preventDefault();
  });

  // A pause or the deadline is about to take the grid away.
  document.addEventListener("htmx:beforeSwap", function (event) {
    if (event.detail.shouldSwap && event.detail.target.id === "live") save();
  });

  document.addEventListener("htmx:afterSettle", function (event) {
    if (event.target.id !== "live") return;
    isUnsent = false;
    tell(null);
  });

  // If htmx did not arrive or cannot run, nothing polls, so <noscript>'s refresh is made here.
  var fallback = document.querySelector("head noscript");
  var seconds = fallback && /content="(\d+)"/.exec(fallback.textContent);
  if (seconds && !window.htmx) {
    setTimeout(function () { location.reload(); }, seconds[1] * 1000);
  }
})();
