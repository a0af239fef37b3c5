/* Tells of connection trouble, and keeps the page's frame up to date. */
(function () {
  var trouble = document.getElementById("trouble");
  var isOffline = false;
  var isUnsent = false;
  // What saving.js last said of the work on a board.
  var work = {};

  function tell() {
    var onBoard = document.querySelector("[data-attempt]");
    var text = "";
    // Only a page that polls tries again by itself.
    var words = document.querySelector("[hx-trigger^=every]") ? "reconnecting" : "unsent";
    if (isOffline) text = (onBoard && work.text) || data(trouble, words);
    if (work.failed) text = work.text;
    if (isUnsent) text = data(trouble, "unsent") + (work.failed ? " " + text : "");
    if (trouble.textContent === text) return;
    trouble.textContent = text;
    trouble.className = text ? "note" : "";
  }

  function onFailure(event) {
    if (event.detail.requestConfig.verb === "post") isUnsent = true;
    isOffline = true;
    tell();
  }

  // The server would hold the poll, and so the news that it can be reached again.
  document.addEventListener("htmx:configRequest", function (event) {
    if (isOffline) event.detail.headers.Prefer = "wait=0";
  });
  document.addEventListener("htmx:sendError", onFailure);
  document.addEventListener("htmx:timeout", onFailure);
  document.addEventListener("htmx:responseError", onFailure);
  document.addEventListener("htmx:beforeOnLoad", function (event) {
    if (event.detail.xhr.status >= 400) return;
    // A poll that gets through does not make up for a Check that did not.
    if (event.detail.requestConfig.verb === "post") isUnsent = false;
    isOffline = false;
    tell();
  });
  document.addEventListener("work:state", function (event) {
    work = event.detail;
    tell();
  });

  document.addEventListener("click", function (event) {
    var question = data(event.target, "confirm");
    if (question && !window.confirm(question)) event.preventDefault();
  });

  document.addEventListener("htmx:afterSettle", function (event) {
    var named = document.querySelector("[data-own-name]");
    var header = document.querySelector(".whoami bdi");
    if (named && header) header.textContent = data(named, "own-name");
    if (event.target.id === "live") isUnsent = false;
    tell();
  });

  // If htmx did not arrive or cannot run, nothing polls, so <noscript>'s refresh is made here.
  var fallback = document.querySelector("head noscript");
  var seconds = fallback && /content="(\d+)"/.exec(fallback.textContent);
  if (seconds && !window.htmx) {
    setTimeout(function () { location.reload(); }, seconds[1] * 1000);
  }
})();
