/* A hosted server's time zone need not be the school's. */
(function () {
  var zone = window.Intl && Intl.DateTimeFormat().resolvedOptions().timeZone;
  // A browser that hides its zone says "UTC".
  if (zone && zone !== "UTC") document.cookie = "time_zone=" + zone + "; path=/teacher; samesite=lax";
})();
