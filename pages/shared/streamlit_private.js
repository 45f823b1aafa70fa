// All that the scripts need of Streamlit's markup. tests/browser/test_input.py fails when an
// upgrade moves a part.
export const app = () => document.querySelector("[data-test-script-state]");
export const CONNECTION = "data-test-connection-state";
export const isConnected = () => app().getAttribute(CONNECTION) === "CONNECTED";
export const isIdle = () => isConnected() && app().dataset.testScriptState === "notRunning";

export const SELECT = ".stSelectbox, .stMultiSelect";
export const FIELD = `:is(.stNumberInput, .stTextInput, ${SELECT}) input:not(.stForm *)`;
export const POPOVER = "[data-testid=stPopoverBody]";
export const GRID = ".stDataFrame, #portal";
export const cellEditor = () => document.querySelector("#portal :is(input, textarea)");

// A click on one of these always starts a run.
export const RERUNS = `:is(.stButton, .stFormSubmitButton, .stButtonGroup,
  [data-testid=stNumberInputContainer]) button, :is(.stRadio, .stCheckbox) label:has(input)`;

// A browser allows what these do only in the click itself.
export const AT_ONCE = ".stFileUploader *, .stCode *";

// The entry in a select box's open list that stands for exactly what was typed.
export function typedOption(input) {
  if (!input.value) return input.closest(".stSelectbox")?.querySelector("[aria-label='Clear value']");
  const names = [input.value, `Add: ${input.value}`];
  return [...document.querySelectorAll("[role=option]")].find((o) => names.includes(o.textContent));
}
