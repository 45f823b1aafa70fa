// Hands the stage the second part of its scene. The two may be mounted in either order.
export default function ({ data }) {
  window.treestepReach = JSON.parse(new TextDecoder().decode(data));
  document.querySelector("ts-stage")?.extend?.(window.treestepReach);
}
