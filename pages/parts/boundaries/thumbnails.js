// Shows the small pictures, and reports the one whose button is pressed.
export default function ({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector("div") ?? parentElement.appendChild(document.createElement("div"));
  if (box.shown !== data) box.innerHTML = box.shown = data;
  box.onclick = ({ target }) => target.matches("button") && setTriggerValue("used", Number(target.value));
}
