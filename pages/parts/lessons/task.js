// Shows a step that is done on the stage, and reports the right guess.
export default function ({ data, parentElement, setTriggerValue }) {
  const task =
    parentElement.querySelector("ts-task") ??
    parentElement.appendChild(document.createElement("ts-task"));
  const guessed = ({ detail }) => setTriggerValue("guessed", detail);
  task.removeEventListener("guess", task.guessed);
  task.addEventListener("guess", (task.guessed = guessed));
  customElements.whenDefined("ts-stage").then(() => task.show(data));
}
