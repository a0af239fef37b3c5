/* One key sets a board's result and moves to the next board. Enter saves. */
(function () {
  document.addEventListener("keypress", function (event) {
    var list = event.target;
    if (!/^game\d/.test(list.name) || event.metaKey) return;
    // The key is written as a CSS escape, since it may be any character.
    var option = list.querySelector('[data-keys*="\\' + event.which.toString(16) + '"]');
    if (option || event.which === 13) event.preventDefault();
    if (event.which === 13) list.form.submit();
    if (!option) return;
    option.selected = true;
    list.dispatchEvent(new Event("change", { bubbles: true }));
    list.form[[].indexOf.call(list.form, list) + 1].focus();
  });
  // Results are saved as they are typed, so going back to the first one is a change too.
  document.addEventListener("change", function (event) {
    var list = event.target;
    if (!/^game\d/.test(list.name)) return;
    var option = list.querySelector(":checked");
    option.value = option.value.replace("kept:", "");
  });
})();
