/* One key sets a board's result. Only changed boards are sent, and each says if it is saved. */
(function () {
  "use strict";
  var form = document.getElementById("results");
  if (!form) return;
  var lists = [].slice.call(form.querySelectorAll("select"));
  var note = document.getElementById("results-note");
  var shown = form.elements.game_shown;
  var stored = {}; // by list, the result that the server is known to hold
  var trouble, isBusy, isLeaving, waitingButton, timer;

  function words(kind) { return note.getAttribute("data-" + kind) || ""; }
  function isUnsaved(list) { return list.value !== (stored[list.name] || ""); }
  // A result that clashes with another device's waits for the teacher.
  function isDue(list) { return isUnsaved(list) && !list.disabled && !list.hasAttribute("data-clash"); }
  function pair(name, value) { return encodeURIComponent(name) + "=" + encodeURIComponent(value); }

  function body(due) {
    var fields = ["by_script=1", pair("csrf_token", form.elements.csrf_token.value), pair(shown.name, shown.value)];
    return fields.concat(due.map(function (list) { return pair(list.name, list.value); })).join("&");
  }

  function draw() {
    var kept = {};
    lists.forEach(function (list) {
      var badge = list.nextElementSibling, unsaved = isUnsaved(list);
      if (!unsaved) list.removeAttribute("data-clash");
      var clash = list.hasAttribute("data-clash");
      var other = clash && list.querySelector('[value="' + stored[list.name] + '"]');
      var kind = !unsaved ? (list.value ? "saved" : "") : trouble || !isDue(list) ? "unsaved" : "saving";
      var text = clash ? words("clash").replace("{}", other ? other.text.split("\u2002").pop() : "…") : words(kind);
      if (badge.textContent !== text) badge.textContent = text;
      badge.className = "state " + ({ saved: "good", unsaved: "bad", saving: "busy" }[kind] || "");
      if (isDue(list)) kept[list.name] = [stored[list.name] || "", list.value];
    });
    shown.value = Object.keys(stored).map(function (name) { return name + ":" + stored[name]; }).join(" ");
    note.hidden = !trouble;
    if (note.firstChild.textContent !== words(trouble)) note.firstChild.textContent = words(trouble);
    note.lastChild.hidden = trouble === "down";
    try { sessionStorage.setItem(form.action, JSON.stringify(kept)); } catch (barred) { /* the page still holds them */ }
  }

  function receive(results, sent) {
    trouble = Object.keys(results).length === lists.length ? "" : "changed";
    lists.forEach(function (list) {
      var name = list.name, result = results[name];
      if (result === undefined) {
        list.disabled = true;
        trouble = "changed";
        return;
      }
      if (name in sent) {
        if (result !== sent[name]) {
          list.setAttribute("data-clash", "");
          waitingButton = null; // it was pressed before this could be seen
        }
      } else if (!isUnsaved(list)) {
        if (list.value !== result) list.value = result;
      } else if (isDue(list)) return; // typed meanwhile, over what was shown then
      stored[name] = result;
    });
  }

  // With nothing to send, this fetches what other devices have entered.
  function send() {
    if (isBusy) return;
    var due = lists.filter(isDue), sent = {}, request = new XMLHttpRequest();
    due.forEach(function (list) { sent[list.name] = list.value; });
    clearTimeout(timer);
    isBusy = true;
    request.open("POST", form.action);
    request.timeout = 5000;
    request.setRequestHeader("Content-Type", "application/x-www-form-urlencoded");
    request.onloadend = function () {
      var status = request.status, isAnswer = /json/.test(request.getResponseHeader("Content-Type"));
      isBusy = false;
      if (status === 200 && isAnswer) receive(JSON.parse(request.responseText), sent);
      else trouble = !status || status >= 500 ? "down" : status === 404 ? "deleted" : "refused";
      draw();
      var button = waitingButton;
      waitingButton = null;
      if (button && !isCutOff()) button.click();
      timer = setTimeout(send, status === 200 && isAnswer && lists.some(isDue) ? 0 : 4000);
    };
    request.send(body(due));
  }

  function isCutOff() { return trouble && trouble !== "changed"; }

  // A button waits for the reply on its way, which would else look like another device's change.
  form.addEventListener("click", function (event) {
    if (event.target.type !== "submit" || !(isBusy || isCutOff())) return;
    event.preventDefault();
    waitingButton = event.target;
    send();
  });
  form.addEventListener("submit", function () { isLeaving = true; });

  form.addEventListener("change", function (event) {
    var oldNews = document.querySelector("main > .note.good");
    if (oldNews) oldNews.style.visibility = "hidden";
    event.target.removeAttribute("data-clash");
    draw();
    send();
  });

  form.addEventListener("keypress", function (event) {
    var list = event.target;
    if (lists.indexOf(list) < 0 || event.metaKey) return;
    // The key is written as a CSS escape, since it may be any character.
    var option = list.querySelector('[data-keys*="\\' + event.which.toString(16) + '"]');
    if (option || event.which === 13) event.preventDefault();
    if (event.which === 13) form.querySelector("button").click();
    if (!option) return;
    option.selected = true;
    list.dispatchEvent(new Event("change", { bubbles: true }));
    form[[].indexOf.call(form, list) + 1].focus();
  });

  window.addEventListener("beforeunload", function (event) {
    if (trouble === "down" && lists.some(isDue)) event.preventDefault();
  });
  window.addEventListener("pagehide", function () {
    var due = lists.filter(isDue), type = { type: "application/x-www-form-urlencoded" };
    if (due.length && !isLeaving) navigator.sendBeacon(form.action, new Blob([body(due)], type));
    isLeaving = false;
  });

  shown.value.split(" ").filter(Boolean).forEach(function (item) {
    stored[item.split(":")[0]] = item.split(":")[1];
  });
  // What was typed before a reload, or before signing in again.
  var earlier = {};
  try { earlier = JSON.parse(sessionStorage.getItem(form.action)) || {}; } catch (barred) { /* nothing was kept */ }
  lists.forEach(function (list) {
    var kept = earlier[list.name];
    if (!kept) return;
    list.value = kept[1];
    if (kept[0] !== (stored[list.name] || "")) list.setAttribute("data-clash", "");
  });
  form.className = "scripted";
  draw();
  timer = setTimeout(send, lists.some(isDue) ? 0 : 4000);
})();
