/* When part of the page is replaced, keeps the reader's place and says only what is news. */
(function () {
  var CONTROLS = "a,button,input,select,summary,[tabindex]";
  var TOKEN = /name="(csrf_token|press)" value="[^"]*"/g;
  var say = document.getElementById("say");
  var said = news();
  var before = null;

  function words(node) {
    return node ? node.textContent.replace(/\s+/g, " ").trim() : "";
  }

  // A live region that is itself replaced stays silent, so its words go through #say.
  function news() {
    return all("[data-say]").map(words);
  }

  // What a control has in common with the one that takes its place.
  function likeness(control) {
    var form = control.form && control.form.getAttribute("action");
    var label = control.getAttribute("aria-label") || words(control);
    return [control.nodeName, control.href, control.name, control.value, form, label].join();
  }

  function stageOf(root) {
    var stage = root.querySelector("#stage");
    return stage && stage.outerHTML.replace(TOKEN, "");
  }

  // Even focus that is put back is read out again, so a stage that is the same is left alone.
  function spareStage(swap) {
    var fresh = document.createElement("div");
    fresh.innerHTML = swap.serverResponse;
    if (stageOf(fresh) !== stageOf(document)) return;
    all("#next-stage").forEach(function (old) { old.parentNode.removeChild(old); });
    all("#next-stage", fresh).forEach(function (next) { swap.target.appendChild(next); });
    swap.target = document.getElementById("bar");
    swap.serverResponse = fresh.querySelector("#bar").innerHTML;
  }

  function restorePlace(area) {
    all(".scroll", area).forEach(function (table, index) {
      table.scrollLeft = before.scrolls[index] || 0;
    });
    all(CONTROLS, area).some(function (control) {
      if (document.activeElement !== document.body) return true;
      if (likeness(control) === before.focus) control.focus({ preventScroll: true });
    });
  }

  document.addEventListener("htmx:beforeSwap", function (event) {
    var swap = event.detail;
    if (!swap.shouldSwap) return;
    // Start is left out, since it must show the grid as soon as it can.
    var isPoll = swap.requestConfig.verb === "get";
    if (isPoll && swap.target.id === "live") spareStage(swap);
    before = {
      heading: words(document.querySelector("#live h1")),
      focus: swap.target.contains(document.activeElement) && likeness(document.activeElement),
      scrolls: all(".scroll", swap.target).map(function (table) { return table.scrollLeft; })
    };
  });

  document.addEventListener("htmx:afterSettle", function (event) {
    var heading = document.querySelector("#live h1");
    if (!before) return;
    if (words(heading) === before.heading) {
      restorePlace(event.target);
    } else {
      // A new stage. Unless the focus is elsewhere, a screen reader now reads its heading.
      say.textContent = "";
      if (document.activeElement === document.body) {
        heading.focus();
        window.scrollTo(0, 0);
        said.push(words(heading));
      }
    }
    var shown = news();
    var fresh = shown.filter(function (text) { return said.indexOf(text) < 0; });
    var isStale = said.indexOf(words(say)) >= 0 && shown.indexOf(words(say)) < 0;
    if (fresh.length || isStale) say.textContent = fresh.join(" ");
    said = shown;
  });
})();
