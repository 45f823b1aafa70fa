// <ts-question> asks one question, and <ts-record> shows how a student has fared, by skill.
// Enter checks the answer and, once the question is over, asks for the next. The focus stays in
// the form from one question to the next, so the mouse is never needed.
const [HINT, SOLUTION] = [1, 2];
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

const isOver = (attempt) => attempt.right || attempt.help === SOLUTION;
const helped = (attempt, help) => ({ ...attempt, help: Math.max(attempt.help, help) });

// A wrong answer gets its diagnosis, a second the hint too, and a third the solution.
// The same wrong answer again costs nothing.
function answered(attempt, typed, { right, text, free }) {
  const told = { ...attempt, right, typed, said: text };
  if (right || free || attempt.wrong.includes(typed)) return told;
  return helped({ ...told, wrong: [...attempt.wrong, typed] }, attempt.wrong.length);
}

function inputs({ options, how, longest }, typed) {
  if (!options.length) {
    const box = { type: "text", value: typed, placeholder: how, ariaLabel: "Your answer" };
    return [element("input", { name: "answer", autocomplete: "off", maxLength: longest, ...box })];
  }
  return options.map(([value, text]) => {
    const radio = element("input", { type: "radio", name: "answer", value, checked: value === typed });
    return element("label", {}, radio, element("span", {}, `(${value}) ${text}`));
  });
}

function feedback({ hint, answer, solution }, attempt) {
  const bold = (text) => element("b", {}, text);
  const style = attempt.right ? "ts-right" : "ts-wrong";
  const parts = attempt.said ? [element("p", { className: style }, attempt.said)] : [];
  if (isOver(attempt)) {
    if (!attempt.right) parts.push(element("p", {}, bold(`Answer: ${answer}`)));
    parts.push(...element("div", { innerHTML: solution }).childNodes);
  } else if (attempt.help) parts.push(element("p", {}, bold("Hint."), ` ${hint}`));
  return parts;
}

// It sends "attempt" when that has changed, and "next". The detail of both is the attempt.
class Question extends HTMLElement {
  #form = element("form", { className: "ts-form", innerHTML: FORM });
  #find = (selector) => this.#form.querySelector(selector);
  #question;
  #attempt;

  show(question, attempt, { focus = true } = {}) {
    const form = this.#form, active = document.activeElement;
    const focused = form.contains(active) || (focus && active === document.body);
    this.#question = question;
    this.#attempt = { skill: question.skill, wrong: [], help: 0, right: false, typed: "", said: "" };
    Object.assign(this.#attempt, attempt);
    if (form.parentNode !== this) this.#begin();
    this.#find("legend").textContent = question.ask;
    this.#find(".ts-inputs").replaceChildren(...inputs(question, this.#attempt.typed));
    this.#draw(focused);
  }

  #draw(focused) {
    const attempt = this.#attempt, over = isOver(attempt), find = this.#find;
    find(".ts-feedback").replaceChildren(...feedback(this.#question, attempt));
    find("fieldset").disabled = over;
    find(".ts-main").textContent = over ? "Next question" : "Check";
    for (const button of this.querySelectorAll("[type=button]")) {
      button.hidden = over || (button.value === "hint" && attempt.help >= HINT);
    }
    if (!focused) return;
    const next = over ? find(".ts-main") : (find(":checked") ?? find("input"));
    next.focus({ preventScroll: true });
    if (next.type === "text") next.select();
  }

  #act(action) {
    if (action === "check") {
      const typed = new FormData(this.#form).get("answer") ?? "";
      this.#attempt = answered(this.#attempt, typed, treestepMark(this.#question.marking, typed));
    } else if (action !== "next") {
      this.#attempt = helped(this.#attempt, action === "hint" ? HINT : SOLUTION);
    }
    if (action !== "next") this.#draw(true);
    const name = action === "next" ? "next" : "attempt";
    this.dispatchEvent(new CustomEvent(name, { detail: this.#attempt }));
  }

  #begin() {
    const form = this.appendChild(this.#form);
    const submit = () => this.#act(isOver(this.#attempt) ? "next" : "check");
    // By the click that Enter also makes: a sandboxed frame may not submit a form.
    form.onclick = (event) => {
      if (!event.target.matches("button")) return;
      event.preventDefault();
      if (event.target.type === "button") this.#act(event.target.value);
      else submit();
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
}

class Record extends HTMLElement {
  // "unaided" is right at the first try with no hint; "missed" is not right yet, or shown.
  static standing(attempt) {
    if (attempt?.right) return attempt.wrong.length || attempt.help ? "aided" : "unaided";
    return attempt && (attempt.wrong.length || isOver(attempt)) ? "missed" : "";
  }

  show(skills, attempts) {
    const items = skills.map((skill) => {
      const own = attempts.filter((attempt) => attempt.skill === skill).map(Record.standing);
      const counts = ["unaided", "aided", "missed"].map((s) => own.filter((o) => o === s).length);
      const [unaided, aided, missed] = counts, tried = unaided + aided + missed;
      const words = tried ? `${unaided + aided} of ${tried} right` : "not tried";
      const bar = counts.map((n) => element("i", { style: `flex: ${n}` }));
      return element("li", {}, element("b", {}, skill), " ", element("span", {}, ...bar), " ",
        words + (aided ? `, ${aided} with help` : ""));
    });
    const list = { className: "ts-record", ariaLabel: "Progress by skill" };
    this.replaceChildren(element("ul", list, ...items));
  }
}

customElements.define("ts-question", Question);
customElements.define("ts-record", Record);
