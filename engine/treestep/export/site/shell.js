// The address chooses the page. A page's `open` loads what it needs and gives a function that draws
// it, so that a slow file cannot replace what was asked for later.
import { kept } from "./kept.js";
import { lessons } from "./course.js";
import { practice } from "./practice.js";
import { h, note, notify } from "./tools.js";
import { trees } from "./trees.js";

function about() {
  const view = document.getElementById("about").content.firstElementChild.cloneNode(true);
  const button = view.querySelector("#forget"), said = button.nextElementSibling;
  button.onclick = () => {
    if (!confirm("Forget all your answers and the lessons that you have read?")) return;
    kept.forget();
    said.textContent = "Forgotten.";
  };
  const draw = () => {
    said.textContent = "";
    return { title: "Your own tree", parts: [], known: true };
  };
  return { view, open: async () => draw };
}

const PAGES = new Map(Object.entries({ trees, lessons, practice, about }));
const main = document.querySelector("main"), siteTitle = document.title, made = new Map();
let turn = 0;

// A mail program may escape the brackets in a node's path.
const address = () => location.hash.slice(1).replaceAll("%28", "(").replaceAll("%29", ")");

async function route() {
  const [asked, ...rest] = address().split("/").filter(Boolean);
  const name = PAGES.has(asked) ? asked : "trees", mine = ++turn;
  if (!made.has(name)) made.set(name, PAGES.get(name)());
  const page = made.get(name);
  main.ariaBusy = "true";
  const draw = await page.open(rest).catch((error) => error);
  if (mine !== turn) return;
  main.ariaBusy = "false";
  if (draw instanceof Error) {
    const again = h("button", { onclick: () => location.reload() }, "Try again");
    return notify(`${draw.message} The connection may be down, or the site new. `, again);
  }
  notify();
  if (page.view.parentNode !== main) {
    main.replaceChildren(page.view);
    if (document.activeElement.matches("header a")) document.activeElement.blur();
  }
  const { title, parts, known, sight } = await draw();
  if (mine !== turn) return;
  if (!known || (asked && asked !== name)) notify("That address is not on this site.");
  document.title = `${title} · ${siteTitle}`;
  note(name, ...parts);
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
  }
  if (sight) sight.scrollIntoView({ block: "nearest" });
  else scrollTo(0, 0);
}

// The theme follows the system until the visitor picks one.
function themes() {
  const system = matchMedia("(prefers-color-scheme: dark)"), button = document.getElementById("theme");
  const isDark = () => kept.get("dark") ?? system.matches;
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    button.ariaPressed = isDark();
  };
  button.onclick = () => {
    kept.set("dark", !isDark());
    apply();
  };
  system.onchange = apply;
  apply();
}

themes();
document.getElementById("outside").hidden = window === top; // a frame shows no address
addEventListener("hashchange", route);
route();
