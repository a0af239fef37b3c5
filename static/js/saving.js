/* Keeps a board's edits on the device until the server has them, and shows the server's work.
   The rules of the merge are in services/attempts/work.py. */
(function () {
  var PREFIX = "unsent:";
  var KEPT_MS = 7 * 864e5;
  var open = null;

  function copyOf(edits) {
    return JSON.parse(JSON.stringify(edits));
  }

  // Every slot and note, by the name that an edit of it has.
  function read(form) {
    var values = {};
    all(":checked,[name^=c]:not([type=radio])", form).forEach(function (control) {
      if (/^c\d/.test(control.name)) values[control.name] = control.value || ".";
    });
    return withNotes(values, form.notes ? form.notes.value : "");
  }

  function withNotes(values, notes) {
    (notes.match(/\w+/g) || []).forEach(function (token) { values["n" + token] = 1; });
    return values;
  }

  function notesOf(values) {
    return Object.keys(values).filter(function (name) {
      return name[0] === "n" && values[name];
    }).join().replace(/(^|,)n/g, "$1");
  }

  function watch(form) {
    // Only its owner's page names an attempt, so the next pupil here never gets these edits.
    var key = PREFIX + data(form, "attempt");
    var shown = read(form);
    var version = +form.version.value;
    var edits = document.createElement("input");
    // For each name, its value and the time of the edit.
    var unsent = {};
    var latest = 0;
    var lead, timer, isSending, isKept, failure, submitted;

    function setClock(at) {
      lead = at - new Date();
      latest = Math.max(latest, at);
    }

    // Another tab may hold edits of the same attempt, so only what was sent is taken out.
    function keep(sent) {
      var stored = {};
      var name;
      try { stored = JSON.parse(localStorage.getItem(key)) || {}; } catch (barred) {}
      for (name in stored) {
        if (!unsent[name] || unsent[name][1] < stored[name][1]) unsent[name] = stored[name];
      }
      for (name in sent) if (unsent[name] && unsent[name][1] === sent[name][1]) delete unsent[name];
      edits.value = Object.keys(unsent).map(function (name) {
        latest = Math.max(latest, unsent[name][1]);
        return name + ":" + unsent[name][1];
      }).join();
      try {
        if (edits.value) localStorage.setItem(key, JSON.stringify(unsent));
        else localStorage.removeItem(key);
        isKept = true;
      } catch (barred) {
        isKept = !edits.value;
      }
      tell();
    }

    function tell() {
      var text = form.getAttribute(failure > 1 ? "data-refused" : isKept ? "data-safe" : "data-unsafe");
      if (open.form === form) fire(document, "work:state", { text: text, failed: failure && edits.value });
    }

    function notice() {
      var values = read(form);
      var at = Math.max(+new Date() + lead, latest + 1);
      var isEdited = false;
      Object.keys(values).concat(Object.keys(shown)).forEach(function (name) {
        if (values[name] === shown[name]) return;
        unsent[name] = [values[name], at];
        isEdited = true;
      });
      shown = values;
      if (!isEdited) return;
      form.querySelector("#feedback").innerHTML = ""; // that was said of other entries
      keep();
      sendSoon();
    }

    function show(values) {
      var isChanged = false;
      for (var name in unsent) values[name] = unsent[name][0];
      Object.keys(values).concat(Object.keys(shown)).forEach(function (name) {
        if ((values[name] || 0) !== (shown[name] || 0) && (name[0] === "n" || shown[name])) isChanged = true;
      });
      if (!isChanged) return;
      all("[name^=c]", form).forEach(function (control) {
        var value = values[control.name];
        if (!value || value === shown[control.name]) return;
        if (control.type === "radio") control.checked = control.value === value;
        else control.value = value === "." ? "" : value;
      });
      if (form.notes) form.notes.value = notesOf(values);
      shown = read(form);
      fire(form, "board:load");
    }

    function body() {
      var pairs = ["save=1"];
      function add(name, value) { pairs.push(name + "=" + encodeURIComponent(value)); }
      all("[type=hidden]", form).forEach(function (field) {
        if (!/^(notes|base)$/.test(field.name)) add(field.name, field.value);
      });
      var values = {};
      for (var name in unsent) {
        values[name] = unsent[name][0];
        if (name[0] === "c") add(name, values[name]);
      }
      add("notes", notesOf(values));
      return new Blob([pairs.join("&")], { type: "application/x-www-form-urlencoded" });
    }

    function sendSoon() {
      timer = timer || setTimeout(send, data(form, "save-ms") * (failure ? 2 : 1));
    }

    function send() {
      timer = clearTimeout(timer);
      if (isSending) return;
      var sent = copyOf(unsent), versionThen = version;
      var request = new XMLHttpRequest();
      isSending = true;
      request.open("POST", data(form, "save"));
      request.timeout = 10000;
      request.onloadend = function () {
        var status = request.status;
        // A school's filter may answer 200 with a page of its own.
        var work = status === 200 && /^\{.*"version":/.test(request.responseText) && JSON.parse(request.responseText);
        isSending = false;
        notice();
        failure = work ? 0 : status >= 400 && status < 500 && status !== 408 && status !== 429 ? 2 : 1;
        keep(work && sent);
        // A reply that a Check has overtaken tells of older work.
        if (work && (version === versionThen || work.version >= version)) {
          version = form.version.value = work.version;
          setClock(work.at);
          show(asStored(work.entries, work.notes));
          if (work.coach && !edits.value && document.body.contains(form)) fire(form, "work:saved", work.coach);
        }
        if (edits.value && failure < 2) sendSoon();
      };
      request.send(body());
    }

    function asStored(entries, notes) {
      var values = withNotes({}, notes);
      for (var name in shown) if (name[0] === "c") values[name] = entries[name.slice(1)] || ".";
      // A question's one slot holds the whole answer.
      if (form.querySelector("[data-whole]")) values.c0 = entries || ".";
      return values;
    }

    open = {
      form: form,
      notice: notice,
      submit: function () {
        notice();
        submitted = copyOf(unsent);
      },
      // Fetches what another device has done. With nothing stored yet, there is none to fetch.
      catchUp: function (stored, isOwn) {
        // No other write came between, so a Check has done the work of a save.
        if (isOwn && stored === version + 1) {
          version = stored;
          keep(submitted);
          // Only a save's reply brings the marks up to date.
          if (form.querySelector("#coach")) sendSoon();
          else if (!edits.value) timer = clearTimeout(timer);
        }
        if (!isSending && (stored ? stored > version : version)) sendSoon();
      },
      leave: function () {
        notice();
        if (edits.value && navigator.sendBeacon) navigator.sendBeacon(data(form, "save"), body());
      }
    };
    edits.type = "hidden";
    edits.name = "edits";
    form.appendChild(edits);
    setClock(+form.at.value);
    // On a slow device, the pupil may have typed before this script ran.
    shown = asStored(form.base.value, form.notes ? form.notes.value : "");
    notice();
    keep();
    if (edits.value) {
      show(read(form));
      send();
    }
  }

  function look() {
    var form = document.querySelector("[data-attempt]");
    if (!form || open && open.form === form) return;
    // The new form takes the old one's last edits from the device's store.
    if (open) open.notice();
    watch(form);
  }

  function on(names, act) {
    names.split(" ").forEach(function (name) {
      window.addEventListener(name, function (event) { if (open) act(event); }, true);
    });
  }

  on("input change", function () { afterDrawing(open.notice); });
  on("submit", function () { open.submit(); });
  on("pagehide", function () { open.leave(); });
  on("visibilitychange online", function () {
    if (document.hidden) open.leave();
    else if (document.body.contains(open.form)) open.catchUp();
  });
  on("htmx:afterRequest", function (event) {
    var stored = +event.detail.xhr.getResponseHeader("X-Version");
    if (stored && document.body.contains(open.form)) open.catchUp(stored, event.target === open.form);
  });
  document.addEventListener("htmx:afterSettle", look);
  look();

  // Edits whose owner never came back. They are as old as their first, by the server's clock.
  try {
    Object.keys(localStorage).forEach(function (key) {
      var time = key.indexOf(PREFIX) === 0 && /,(\d+)\]/.exec(localStorage[key]);
      if (open && time && open.form.at.value - time[1] > KEPT_MS) localStorage.removeItem(key);
    });
  } catch (barred) {}
})();
