// Where the page scrolls, as on a phone, a new step starts at its top, and an answer comes into view.
export default function ({ data, parentElement }) {
  const before = parentElement.place;
  parentElement.place = data.place;
  if (!before || before === data.place) return;
  const part = document.querySelector(`.st-key-lesson-${data.revealed ? "guess" : "steps"}`);
  const { top } = part?.getBoundingClientRect() ?? { top: 0 };
  const { scrollMarginTop, scrollMarginBottom } = getComputedStyle(part ?? document.body);
  if (top < parseFloat(scrollMarginTop) || top > innerHeight - parseFloat(scrollMarginBottom))
    part?.scrollIntoView();
}
