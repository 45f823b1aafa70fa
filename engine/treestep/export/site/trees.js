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
    async open([key, place = "0"]) {
      const tree = MENU.trees.find((one) => one.key === key) ?? MENU.trees[0];
      const pack = await load(tree.file);
      return () => {
        menu.value = tree.key;
        about.textContent = tree.about;
        if (shown !== tree) player.pack = pack;
        [shown, player.place] = [tree, place];
        return { title: tree.title, parts: [tree.key, place], known: !key || key === tree.key };
      };
    },
  };
}
