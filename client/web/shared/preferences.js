// The user's preferences in effect: the language, the theme, and the buttons that change them.

import { languageButton, tool } from "./controls.js";
import { wordsIn } from "./language.js";
import { read, write } from "./storage.js";

/** @typedef {{name?: string, language?: string, theme?: string, alerts?: boolean, sounds?: boolean}} Values */

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export class Preferences {
	values = /** @type {Values} */ (read("localStorage", "minepot") ?? {});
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

	/** @param {Values} changes */
	set(changes) {
		Object.assign(this.values, changes);
		write("localStorage", "minepot", { ...read("localStorage", "minepot"), ...changes });
		if (changes.language) this.#speak(changes.language);
		if (changes.theme) this.#showTheme();
	}

	buttons() {
		const { _ } = this.words;
		const dark = document.documentElement.dataset.theme === "dark";
		const turn = () => this.set({ theme: dark ? "light" : "dark" });
		return [
			tool(dark ? _("Light theme") : _("Dark theme"), dark ? "sun" : "moon", turn, { key: "theme" }),
			languageButton((language) => this.set({ language })),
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
