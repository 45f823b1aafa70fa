// #practice/best-split/gini/7: a skill, a measure and a question's number.
import { kept } from "./kept.js";
import { MENU, fits, go, h, link, load, select, within } from "./tools.js";

const STANDINGS = { unaided: "right", aided: "right with help", missed: "not right yet" };
const isAttempt = (attempt) => Array.isArray(attempt?.wrong);
const attemptAt = ({ id }) => [kept.get(`attempt ${id}`)].find(isAttempt);

export function practice() {
  const skills = new Map(MENU.banks.map((bank) => [bank.key, bank.skill]));
  const options = [...skills].map(([value, skill]) => h("option", { value }, skill));
  const goToSkill = (key) => {
    const has = MENU.banks.some((one) => one.key === key && one.measureKey === bank.measureKey);
    go("practice", key, has && bank.measureKey);
  };
  const skillMenu = select("Skill", options, goToSkill);
  const measureMenu = select("Measure", [], (key) => go("practice", bank.key, key));
  const numbers = h("nav", { className: "dots", ariaLabel: "Questions" });
  const [given, form, record] = [h("div"), h("ts-question"), h("ts-record")];
  let bank, questions, number;

  const standing = (question) => record.constructor.standing(attemptAt(question));
  const firstOpen = () => Math.max(questions.findIndex((question) => !standing(question)), 0) + 1;

  function drawProgress() {
    numbers.replaceChildren(...questions.map((question, i) => {
      const made = link(i + 1, ["practice", bank.key, bank.measureKey, i + 1], i + 1 === number);
      const words = [`Question ${i + 1}`, STANDINGS[standing(question)]].filter(Boolean).join(", ");
      return Object.assign(made, { className: standing(question), ariaLabel: words, title: words });
    }));
    record.show([...skills.values()], kept.all("attempt").filter(isAttempt));
  }

  form.addEventListener("attempt", ({ detail }) => {
    kept.set(`attempt ${questions[number - 1].id}`, detail);
    kept.set("last practice", [bank.key, bank.measureKey]);
    drawProgress();
    form.querySelector("[role=status] > *")?.scrollIntoView({ block: "nearest" });
  });
  // After a skill's last question comes the next skill.
  form.addEventListener("next", () => {
    const keys = [...skills.keys()], following = keys[(keys.indexOf(bank.key) + 1) % keys.length];
    if (number < questions.length) go("practice", bank.key, bank.measureKey, number + 1);
    else goToSkill(following);
  });

  return {
    view: h("div", { className: "practice" },
      h("div", { className: "tools" }, skillMenu, measureMenu, numbers),
      h("div", { className: "panes" }, given, form), record),
    async open(parts) {
      const [key, measure, wanted] = parts.length ? parts : [kept.get("last practice")].flat();
      const banks = MENU.banks.filter((b) => b.key === (skills.has(key) ? key : MENU.banks[0].key));
      const found = banks.find((one) => one.measureKey === measure) ?? banks[0];
      const loaded = await load(found.file);
      return () => {
        [bank, questions] = [found, loaded];
        number = wanted ? within(wanted, questions.length) : firstOpen();
        const question = questions[number - 1];
        measureMenu.replaceChildren(...banks.map((b) => h("option", { value: b.measureKey }, b.measure)));
        [skillMenu.value, measureMenu.value] = [bank.key, bank.measureKey];
        given.innerHTML = question.given;
        drawProgress();
        // A phone's keyboard would cover the table, and a frame must not take its page's focus.
        const focus = matchMedia("(hover: hover)").matches && (window === top || document.hasFocus());
        form.show(question, attemptAt(question), { focus });
        const place = [bank.key, bank.measureKey, number], known = fits(parts, place);
        return { title: `${bank.skill} ${number}`, parts: place, known };
      };
    },
  };
}
