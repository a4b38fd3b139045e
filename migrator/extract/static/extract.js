const button = document.getElementById("copy");

button?.addEventListener("click", async () => {
  const markdown = document.querySelector("textarea");
  try {
    await navigator.clipboard.writeText(markdown.value);
    document.getElementById("copied").textContent = button.dataset.done;
  } catch {
    // The browser keeps the clipboard closed, so the text is made ready for Ctrl-C.
    markdown.closest("details").open = true;
    markdown.select();
  }
});
