import { send } from "./api.js";
import { t } from "./text.js";

async function join() {
  const secret = location.hash.slice(1);
  if (!secret) return;
  const status = document.getElementById("joining");
  status.textContent = t("join.joining");
  try {
    await send("/api/join", { secret });
    location.replace("/");
  } catch (error) {
    status.textContent = error.message;
  }
}

addEventListener("hashchange", join);
join();
