// The engine's form marks an answer by itself. The server only keeps the attempt.
export default function ({ data, parentElement, setTriggerValue }) {
  const tag = data.question ? "ts-question" : "ts-record";
  let shown = parentElement.querySelector(tag);
  if (!shown) {
    shown = parentElement.appendChild(document.createElement(tag));
    for (const action of ["attempt", "next"]) {
      shown.addEventListener(action, ({ detail: attempt }) => {
        shown.acted = true;
        shown.tell("acted", { action, attempt, token: shown.token });
      });
    }
  }
  if (!data.question) return shown.show(data.skills, data.attempts);

  // Once the student has acted, the form is ahead of the server.
  const kept = JSON.stringify(data.attempt);
  if (shown.token !== data.token || (!shown.acted && shown.kept !== kept)) {
    shown.acted = false;
    shown.show(data.question, data.attempt);
  }
  Object.assign(shown, { token: data.token, kept, tell: setTriggerValue });
  shown.classList.toggle("ts-brief", data.brief);
}
