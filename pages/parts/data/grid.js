// A new grid of typed cells opens at its top left, and what was added is at the far end.
export default function ({ data }) {
  let tries = data.show ? 40 : 0;
  const scrolling = setInterval(() => {
    if (tries-- <= 0) return clearInterval(scrolling);
    for (const part of document.querySelectorAll(`.st-key-${data.key} div`)) {
      if (!/auto|scroll/.test(getComputedStyle(part).overflowY)) continue;
      part.scrollTo({ [data.show]: 1e6 });
      tries = Math.min(tries, 3);
    }
  }, 50);
  return () => clearInterval(scrolling);
}
