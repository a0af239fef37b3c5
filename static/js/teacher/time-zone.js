/* A hosted server's time zone need not be the school's. */
(function () {
  var list = document.querySelector("select[data-guessed]");
  var zone = list && window.Intl && Intl.DateTimeFormat().resolvedOptions().timeZone;
  // A browser that hides its zone says "UTC".
  if (zone && zone !== "UTC" && list.querySelector('[value="' + zone + '"]')) list.value = zone;
})();
