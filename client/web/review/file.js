// This shows a review as a page of its own, with no server. review_page.py puts it together.

import { languageButton } from "../shared/controls.js";
import { h, patch } from "../shared/dom.js";
import { translator } from "../shared/language.js";
import { Reviewer } from "./review.js";

const { review, you, zh, language, room, day } = JSON.parse(document.querySelector("#data")?.textContent ?? "");
const root = document.documentElement;
const reviewer = new Reviewer(review, you, draw);
const languages = { en: translator({}), zh: translator(zh) };

function draw() {
	const words = root.lang === "zh" ? languages.zh : languages.en;
	const match = words._("Match {match}", review);
	document.title = [room, day, match].filter(Boolean).join(" · ");
	const title = h("div.title", h("h1", h("bdi", room || "Minepot")), h("small", `${day} · ${match}`));
	const { tools, main } = reviewer.draw(words);
	const other = languageButton((lang) => (root.lang = lang));
	patch(document.body, [h("header", title, tools, other), main]);
}

root.lang = language ?? (navigator.language.startsWith("zh") ? "zh" : "en");
root.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
addEventListener("keydown", (event) => reviewer.press(event));
for (const type of ["click", "input", "keydown"]) addEventListener(type, draw);
draw();
