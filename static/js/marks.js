/* Lays the marks that came with a save or a lesson's answer over the board, which stays in use. */
(function () {
  function lay() {
    var fresh = document.querySelector("[data-marks]"), sheet = document.querySelector(".live .b-sheet");
    if (!fresh || !sheet) return;
    var old = sheet.querySelector(".b-marks");
    if (old) sheet.removeChild(old);
    if (fresh.firstChild) sheet.appendChild(fresh.firstChild);
    fresh.parentNode.removeChild(fresh);
    // A lesson's pad follows the frame, or the next digit would replace the one that was right.
    if (document.querySelector(".lesson .b-selected:not([data-digit=''])")) {
      focusIn(cellOf(sheet.querySelector("[name='" + data(fresh, "marks") + "']")), { preventScroll: true });
    }
    // The labels named the old marks. The words that came along name the new ones.
    all("[aria-label$=')']", sheet).forEach(function (slot) {
      slot.setAttribute("aria-label", slot.getAttribute("aria-label").replace(/ \([^(]*$/, ""));
    });
  }

  document.addEventListener("htmx:afterSwap", lay);
  // The focus alone may centre a hint's words, and so push the marks that they speak of off a phone.
  document.addEventListener("htmx:afterSettle", function (event) {
    var advice = event.target.querySelector("#advice");
    if (advice) advice.scrollIntoView(false);
  });
  document.addEventListener("work:saved", function (event) {
    var coach = event.target.querySelector("#coach"), news = event.detail;
    if (!coach || coach.told === news) return;
    coach.innerHTML = coach.told = news;
    lay();
  }, true);
})();
