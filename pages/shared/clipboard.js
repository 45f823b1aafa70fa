// Streamlit's copy buttons use navigator.clipboard, which a browser leaves out on plain HTTP away
// from localhost. The older command still works there.
export function provideClipboard() {
  navigator.clipboard ??= {
    async writeText(text) {
      const focused = document.activeElement, box = document.createElement("textarea");
      Object.assign(box, { value: text, readOnly: true, style: "position: fixed; opacity: 0" });
      document.body.appendChild(box).select();
      const copied = document.execCommand("copy");
      box.remove();
      focused?.focus({ preventScroll: true });
      if (!copied) throw new Error("The browser refused to copy.");
    },
  };
}
