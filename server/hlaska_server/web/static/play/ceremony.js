const ceremony = document.getElementById("ceremony");
const winner = ceremony.querySelector("details");
const whole = document.getElementById("whole-screen");

whole.hidden = !document.fullscreenEnabled;
whole.addEventListener("click", () => ceremony.requestFullscreen());
winner?.addEventListener("toggle", () => winner.open && winner.scrollIntoView({ block: "center" }));
addEventListener("beforeprint", () => winner?.setAttribute("open", ""));
