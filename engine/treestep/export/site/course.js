// #lessons lists them. #lessons/gini/2 is a step, and #lessons/gini/2/answer its answer.
import { kept } from "./kept.js";
import { drawPictures } from "./pictures.js";
import { MENU, fits, go, h, href, link, load, within } from "./tools.js";

const [BACK, FORWARD] = [["ArrowLeft", "PageUp"], ["ArrowRight", "PageDown"]];
const stepsOf = ({ faqs }) => faqs.map((_, i) => i + 1);
const COURSE = MENU.lessons.flatMap((lesson) =>
  stepsOf(lesson).flatMap((n) => [[lesson.key, n], [lesson.key, n, "answer"]]));
const isDone = (key, number) => Boolean(kept.get(`step ${key} ${number}`));

function overview() {
  const cards = MENU.lessons.map((lesson, i) => {
    const steps = stepsOf(lesson), left = steps.filter((n) => !isDone(lesson.key, n));
    const done = steps.length - left.length;
    const marks = steps.map((n) => h("i", { className: left.includes(n) ? "" : "done" }));
    return h("li", {}, h("a", { href: href("lessons", lesson.key, left[0] ?? 1) },
      h("b", {}, `${i + 1}. ${lesson.title}`), " ", h("span", { className: "marks" }, marks),
      h("small", {}, done ? `${done} of ${steps.length} steps done` : `${steps.length} steps`)));
  });
  const faqs = MENU.lessons.flatMap(({ key, faqs }) =>
    faqs.map((faq, i) => faq && h("li", {}, link(faq, ["lessons", key, i + 1, "answer"]))));
  const last = COURSE.find((place) => `${place}` === `${kept.get("last lesson")}`);
  const start = h("a", { className: "primary", href: href("lessons", ...(last ?? COURSE[0])) },
    last ? "Carry on where you were" : "Start the first lesson");
  return h("div", { className: "overview" },
    h("div", { className: "tools" }, h("h2", {}, "Lessons"), start), h("ol", {}, cards),
    h("h2", {}, "Common questions"), h("ul", {}, faqs));
}

function respond(box, html, right) {
  const style = `ts-response${right ? " ts-right" : ""}`;
  box.replaceChildren(h("div", { className: style, innerHTML: html }));
}

// `guessed(html, right, final)` hears the reply to a guess, and whether the answer is to show.
function guessing(step, guessed) {
  if (step.guess === "stage") return null;
  if (step.guess === "choice") {
    return h("div", { className: "guess" }, step.options.map(({ say, html, right }) =>
      h("button", { onclick: () => guessed(html, right, true) }, say)));
  }
  const box = h("input", { placeholder: "Your guess", ariaLabel: "Your guess", autocomplete: "off" });
  const onclick = (event) => {
    event.preventDefault();
    const { text, right } = treestepMark(step.marking, box.value);
    guessed(text, right, right);
  };
  return h("form", { className: "guess" }, box, h("button", { onclick }, "Check"));
}

export function lessons() {
  const back = h("button", { onclick: () => move(-1) }, "Back");
  const forward = h("button", { className: "primary", onclick: () => move(1) });
  const [name, dots] = [h("a", { href: href("lessons"), title: "All lessons" }), h("nav", { className: "dots" })];
  const [words, said, reveal] = [h("div"), h("div", { role: "status" }), h("div")];
  const pane = h("div", { className: "ts-lesson-pictures" });
  const lessonView = h("div", { className: "lesson" },
    h("div", { className: "tools" }, h("div", { className: "turns" }, back, forward), name, dots),
    h("div", { className: "panes" }, h("div", { className: "ts-lesson" }, words, said, reveal), pane));
  const view = h("div");
  let at, step, shown, reply;
  dots.ariaLabel = "Steps";

  function move(by) {
    if (COURSE[at + by]) go("lessons", ...COURSE[at + by]);
    else if (by > 0) go("practice");
  }

  function guessed(html, right, final) {
    if (final) {
      reply = { step, html, right };
      move(1);
    } else {
      respond(said, html, right);
      said.scrollIntoView({ block: "nearest" });
    }
  }

  pane.addEventListener("guess", ({ detail }) => guessed(step.options[detail].html, true, true));
  view.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.repeat) event.preventDefault(); // held down, it would skip on
  });
  addEventListener("keydown", (event) => {
    const by = FORWARD.includes(event.key) - BACK.includes(event.key);
    const taken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    const typing = event.target.matches("input, select") && event.key.startsWith("Arrow");
    if (!by || taken || typing || !lessonView.isConnected || event.target.closest("[popover]")) return;
    event.preventDefault();
    move(by);
  });

  function draw(lesson, data, number, revealed) {
    const place = [lesson.key, number, ...(revealed ? ["answer"] : [])], same = step === data.steps[number - 1];
    [at, step] = [COURSE.findIndex((other) => `${other}` === `${place}`), data.steps[number - 1]];
    kept.set("last lesson", place);
    if (revealed) kept.set(`step ${lesson.key} ${number}`, true);
    const guessedByKeys = words.contains(document.activeElement) || pane.contains(document.activeElement);
    if (!lessonView.isConnected) view.replaceChildren(lessonView);

    const next = COURSE[at + 1]?.[0];
    back.disabled = !at;
    forward.textContent = !revealed ? "Show the answer"
      : next === lesson.key ? "Next" : next ? "Next lesson" : "On to Practice";
    name.textContent = `${MENU.lessons.indexOf(lesson) + 1}. ${lesson.title}`;
    dots.replaceChildren(...stepsOf(lesson).map((n) => {
      const done = isDone(lesson.key, n), ariaLabel = `Step ${n}${done ? ", done" : ""}`;
      const made = link(n, ["lessons", lesson.key, n], n === number);
      return Object.assign(made, { className: done ? "unaided" : "", ariaLabel });
    }));

    words.innerHTML = step.words;
    words.append((!revealed && guessing(step, guessed)) || "");
    if (!revealed || reply?.step !== step) reply = null;
    if (revealed) respond(said, reply?.html ?? step.answer, reply?.right);
    else said.replaceChildren();
    reveal.innerHTML = revealed ? step.reveal : "";
    const pictures = step.pictures[Number(revealed)].map((i) => data.pictures[i]);
    if (pictures.length !== shown?.length || pictures.some((picture, i) => picture !== shown[i]) || !same) {
      drawPictures(pane, (shown = pictures), data.plotly);
    }
    if (guessedByKeys) forward.focus({ preventScroll: true });
    return { title: `${lesson.title}: ${step.title}`, parts: place, sight: same && revealed && said };
  }

  return {
    view,
    async open(asked) {
      const [key, number, answer] = asked;
      const lesson = MENU.lessons.find((one) => one.key === key);
      const data = lesson && (await load(lesson.file));
      return () => {
        if (data) {
          const drawn = draw(lesson, data, within(number, data.steps.length), answer === "answer");
          return { ...drawn, known: fits(asked, drawn.parts) };
        }
        view.replaceChildren(overview());
        return { title: "Lessons", parts: [], known: !key };
      };
    },
  };
}
