/* One key sets a board's result and moves to the next board. Enter saves. */
(function () {
  document.addEventListener("keypress", function (event) {
    var list = event.target;
    if (!/^game\d/.test(list.name) || event.metaKey) return;
    var option = list.querySelector('[data-keys*="\\' + event.which.toString(16) + ' "]');
    var fields = list.form.elements;
    if (event.which === 13) list.form.submit();
    else if (option) {
      option.selected = true;
      list.dispatchEvent(new Event("change", { bubbles: true }));
      fields[[].indexOf.call(fields, list) + 1].focus();
    } else return;
    event.preventDefault();
  });
  // Results are saved as they are typed, so going back to the first one is a change too.
  document.addEventListener("change", function (event) {
    var option = /^game\d/.test(event.target.name) && event.target.querySelector(":checked");
    if (option) option.value = option.value.replace("kept:", "");
  });
})();
