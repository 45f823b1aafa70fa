// #trees/iris/2-LR: a tree on the stage, at a step and a node.
import { MENU, go, h, load, note, select } from "./tools.js";

export function trees() {
  const option = ({ key, title }) => h("option", { value: key }, title);
  const groups = [["For this course", true], ["Examples", false]].map(([label, own]) =>
    h("optgroup", { label }, MENU.trees.filter((tree) => tree.own === own).map(option)));
  const menu = select("Tree", groups.filter((group) => group.firstChild), (key) => go("trees", key));
  const about = h("p", { className: "soft" });
  const player = h("ts-player");
  let shown;
  player.setAttribute("keys", "page");
  player.addEventListener("place", ({ detail }) => note("trees", shown.key, detail));

  return {
    view: h("div", { className: "trees" }, h("div", { className: "tools" }, menu, about), player),
    // With no tree named, it opens where it was left.
    async open([key, place = key ? "0" : player.place || "0"]) {
      const tree = MENU.trees.find((one) => one.key === (key ?? shown?.key)) ?? MENU.trees[0];
      const pack = await load(tree.file);
      return async () => {
        menu.value = tree.key;
        about.textContent = tree.about;
        player.fuller = tree.fuller && (() => load(tree.fuller));
        if (shown !== tree) player.pack = pack;
        [shown, player.place] = [tree, place];
        await player.ready;
        const known = player.found && (!key || key === tree.key);
        const stays = known && player.wanted === place; // so "end" is not turned into a number
        return { title: tree.title, parts: [tree.key, stays ? place : player.place], known };
      };
    },
  };
}
