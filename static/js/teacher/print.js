/* A tablet has no Ctrl+P. */
document.documentElement.className += " can-print";
document.addEventListener("click", function (event) {
  if (event.target.className === "print") window.print();
});
