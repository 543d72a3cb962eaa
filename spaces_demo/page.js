// Selecting a sentence shows its evidence, and needs no call to the server.
function select(choice) {
  const chooser = choice.closest(".chooser");
  for (const each of chooser.querySelectorAll("[data-choice]")) each.setAttribute("aria-pressed", each === choice);
  for (const panel of chooser.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== choice.dataset.choice;
}

async function copy(button) {
  const sentence = button.closest(".choice").querySelector(".sentence");
  try {
    await navigator.clipboard.writeText(sentence.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(sentence);
    button.textContent = "Selected: copy it";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-choice]")) select(target.closest("[data-choice]"));
  if (target.matches(".choice .copy")) copy(target);
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("div[data-choice]") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    select(event.target);
  }
});
