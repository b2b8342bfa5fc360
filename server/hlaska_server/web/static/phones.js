// One code shows at a time, so that a phone cannot catch its neighbour's.
import { send } from "./api.js";
import { attempt } from "./forms.js";
import { t } from "./text.js";

const codes = [...document.querySelectorAll(".codes details")];

for (const code of codes) {
  const { role, nation } = code.parentElement.dataset;
  const name = `#${role}-${nation}`;
  const button = code.querySelector("button");
  code.open = location.hash === name;
  button.addEventListener("click", () => {
    if (!confirm(t("phones.sure"))) return;
    attempt(button, async () => {
      await send("/api/phones/revoke", { role, nation: nation || null });
      location.hash = name;
      location.reload();
    });
  });
}

function showAll(all) {
  for (const code of codes) {
    code.setAttribute("name", all ? "" : "code");
    code.open = all;
  }
}

addEventListener("beforeprint", () => showAll(true));
addEventListener("afterprint", () => showAll(false));
