// Hands each scene to the stage, and what the user does there to the server, in turn with clicks.
import { begin, inTurn, isWaiting } from "../../shared/turns.js";

const REPLACES = ["cut", "pick"]; // of several in a row, only the last matters

function mount(parentElement) {
  const stage = parentElement.appendChild(document.createElement("ts-stage"));
  stage.unsent = [];
  const send = () => {
    if (!stage.unsent.length) return;
    stage.report("acts", stage.unsent.splice(0));
    begin();
  };
  stage.addEventListener("act", ({ detail }) => {
    const { unsent } = stage, isFirst = !unsent.length;
    if (REPLACES.includes(detail.did) && unsent.at(-1)?.did === detail.did) unsent.pop();
    unsent.push(detail);
    if (isFirst) inTurn(send);
  });
  // Not every browser takes the focus from a field when a button is tapped.
  const leaveField = ({ target }) => target !== stage.typed && stage.typed?.blur();
  addEventListener("pointerdown", leaveField, true);
  // A turn can be abandoned, yet the server must come to know the cut that is on screen.
  const watcher = setInterval(() => {
    if (!isWaiting()) send();
    if (stage.isConnected) return;
    clearInterval(watcher);
    removeEventListener("pointerdown", leaveField, true);
  }, 250);
  return stage;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const stage = parentElement.querySelector("ts-stage") ?? mount(parentElement);
  const scene = JSON.parse(new TextDecoder().decode(data));
  stage.report = setTriggerValue;
  customElements.whenDefined("ts-stage").then(() => {
    const isOvertaken = stage.unsent.length && scene.token === stage.scene.token;
    if (!isOvertaken) stage.show(scene);
    stage.extend(window.treestepReach);
  });
}
