// The user's preferences in effect: the language, the theme, and the buttons that change them.

import { button, tool } from "./controls.js";
import { wordsIn } from "./language.js";
import { loadPreferences, savePreferences } from "./storage.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export class Preferences {
	values = loadPreferences();
	words = wordsIn("en");

	/** @param {() => void} changed */
	constructor(changed) {
		systemIsDark.addEventListener("change", () => {
			this.#showTheme();
			changed();
		});
		this.#showTheme();
		this.#speak(this.values.language ?? (navigator.language.startsWith("zh") ? "zh" : "en"));
	}

	/** @param {import("./storage.js").Preferences} changes */
	set(changes) {
		Object.assign(this.values, changes);
		savePreferences(changes);
		if (changes.language) this.#speak(changes.language);
		if (changes.theme) this.#showTheme();
	}

	buttons() {
		const { _ } = this.words;
		const root = document.documentElement;
		const dark = root.dataset.theme === "dark";
		const [language, itsName] = root.lang === "zh" ? ["en", "EN"] : ["zh", "中文"];
		const turn = () => this.set({ theme: dark ? "light" : "dark" });
		return [
			tool(dark ? _("Light theme") : _("Dark theme"), dark ? "sun" : "moon", turn, { key: "theme" }),
			button(itsName, () => this.set({ language }), { class: "tool", lang: language }),
		];
	}

	#showTheme() {
		document.documentElement.dataset.theme = this.values.theme ?? (systemIsDark.matches ? "dark" : "light");
	}

	/** @param {string} language */
	#speak(language) {
		this.words = wordsIn(language);
		document.documentElement.lang = language;
	}
}
