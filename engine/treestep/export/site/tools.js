// What every page uses. An address is the fragment's parts: #lessons/gini/2 is ["lessons", "gini", "2"].
export const MENU = JSON.parse(document.getElementById("menu").textContent);

// Children that are strings go in as text.
export function h(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export const href = (...parts) => `#${parts.filter(Boolean).join("/")}`;
export const go = (...parts) => location.assign(href(...parts));

// The address of what is already on screen. It adds nothing to the browser's history.
export function note(...parts) {
  document.getElementById("outside").href = href(...parts);
  if (location.hash === href(...parts)) return;
  try {
    history.replaceState(null, "", href(...parts));
  } catch {
    // Safari allows only so many in a row.
  }
}

export function link(text, parts, current = false) {
  return h("a", { href: href(...parts), ariaCurrent: current ? "true" : null }, text);
}

export function select(label, options, onchange) {
  const box = h("select", { ariaLabel: label }, options);
  let pointed;
  box.onpointerdown = () => (pointed = true);
  box.onkeydown = () => (pointed = false);
  box.onchange = () => {
    if (pointed) box.blur(); // or it would keep the arrow keys
    onchange(box.value);
  };
  return box;
}

// A number from an address, from 1 to `most`.
export const within = (text, most) => Math.min(Math.max(parseInt(text) || 1, 1), most);

// Whether the parts of an address, as far as they go, are those of the place that is shown.
export const fits = (asked, shown) => asked.every((part, i) => part === `${shown[i]}`);

const loading = new Map();

// A script of the site, and the data that it leaves on its own element.
export function load(src) {
  const request = (resolve, reject) => {
    const script = document.head.appendChild(h("script", { src }));
    script.onload = () => resolve(script.data);
    script.onerror = () => {
      loading.delete(src);
      reject(new Error(`The file ${src} did not load.`));
    };
  };
  if (!loading.has(src)) loading.set(src, new Promise(request));
  return loading.get(src);
}

export function notify(...words) {
  document.getElementById("notice").replaceChildren(...words);
}
