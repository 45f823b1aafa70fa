// A question's form. Enter checks the answer and, once the question is over, asks for the next.
// The focus stays in the form from one question to the next, so the mouse is never needed.
const FORM = `
  <fieldset><legend></legend><div class="ts-inputs"></div></fieldset>
  <div class="ts-actions">
    <button class="ts-main"></button>
    <button type="button" value="hint">Hint</button>
    <button type="button" value="solution">Show solution</button>
    <button type="button" value="next">Skip</button>
  </div>
  <div class="ts-feedback" role="status"></div>`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function inputs({ options, typed, how }) {
  if (!options.length) {
    const box = { type: "text", value: typed, placeholder: how, ariaLabel: "Your answer" };
    return [element("input", { name: "answer", autocomplete: "off", maxLength: 200, ...box })];
  }
  return options.map(([value, text]) => {
    const radio = element("input", { type: "radio", name: "answer", value, checked: value === typed });
    return element("label", {}, radio, element("span", {}, `(${value}) ${text}`));
  });
}

export default function ({ data, parentElement, setTriggerValue }) {
  let form = parentElement.querySelector("form");
  form ??= parentElement.appendChild(element("form", { className: "ts-form", innerHTML: FORM }));
  const find = (selector) => form.querySelector(selector);
  const focused = form.contains(document.activeElement) || document.activeElement === document.body;
  const changed = form.token !== data.token || form.feedback !== data.feedback;

  if (form.token !== data.token) {
    find("legend").textContent = data.ask;
    find(".ts-inputs").replaceChildren(...inputs(data));
  }
  if (changed) find(".ts-feedback").innerHTML = data.feedback;
  Object.assign(form, { token: data.token, feedback: data.feedback });
  find("fieldset").disabled = data.over;
  form.classList.toggle("ts-brief", data.brief);
  find(".ts-main").textContent = data.over ? "Next question" : "Check";
  for (const button of form.querySelectorAll("[type=button]")) {
    button.hidden = data.over || (button.value === "hint" && data.hinted);
  }
  if (changed && focused) {
    const next = data.over ? find(".ts-main") : (find(":checked") ?? find("input"));
    next.focus({ preventScroll: true });
    if (next.type === "text") next.select();
  }

  const act = (action) => {
    const text = new FormData(form).get("answer") ?? "";
    setTriggerValue("acted", { action, text, token: data.token });
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    act(data.over ? "next" : "check");
  };
  form.onclick = ({ target }) => {
    if (target.type === "button") act(target.value);
  };
  form.onkeydown = (event) => {
    if (event.key === "Enter" && event.repeat) event.preventDefault(); // held down, it would skip on
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const radios = [...form.querySelectorAll("[type=radio]:enabled")];
    const lettered = radios.find((radio) => radio.value === event.key.toUpperCase());
    lettered?.click();
    lettered?.focus();
  };
}
