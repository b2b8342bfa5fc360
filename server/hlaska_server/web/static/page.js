// The header's buttons, on every page.
import { send } from "./api.js";
import { attempt } from "./forms.js";
import "./presses.js";

document.querySelector("[data-language]").addEventListener("click", (event) => {
  const { language } = event.currentTarget.dataset;
  document.cookie = `hlaska_language=${language}; path=/; max-age=31536000; samesite=lax`;
  const address = new URL(location);
  address.searchParams.delete("lang");
  history.replaceState(null, "", address);
  location.reload();
});

document.getElementById("leave")?.addEventListener("click", (event) =>
  attempt(event.currentTarget, async () => {
    await send("/api/leave");
    location.assign("/");
  }),
);

for (const button of document.querySelectorAll("[data-print]")) {
  button.addEventListener("click", () => print());
}

const current = document.querySelector(".masthead [aria-current]");
if (current) current.parentElement.scrollLeft = current.offsetLeft - innerWidth / 3;
