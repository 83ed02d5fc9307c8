// Source strings are English. Give `_` and `ngettext` literals, so that the catalogue's test finds them.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** A right-to-left name would otherwise reorder the words around it. @param {string} text */
export function isolated(text) {
	return RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text;
}

/** @param {Record<string, string>} catalogue From English to another language. Empty for English. */
export function translator(catalogue) {
	/** @param {string} text @param {Record<string, unknown>} values What fills each `{name}`. */
	function translate(text, values = {}) {
		return (catalogue[text] ?? text).replace(/\{(\w+)\}/g, (_whole, name) => isolated(String(values[name])));
	}

	/**
	 * The right form, with `{count}` filled in. Chinese has one form for any count.
	 * @param {string} one @param {string} many @param {number} count @param {Record<string, unknown>} values
	 */
	function translateCounted(one, many, count, values = {}) {
		const text = count === 1 || one in catalogue ? one : many;
		return translate(text, { ...values, count: grouped(count) });
	}

	return { _: translate, ngettext: translateCounted };
}

/** The server puts the Chinese into each page that it hands out. @param {string} language */
export function wordsIn(language) {
	return translator(language === "zh" ? JSON.parse(document.querySelector("#zh")?.textContent ?? "{}") : {});
}

/** @param {number} count */
export function grouped(count) {
	return count.toLocaleString("en");
}

/** @param {number} score */
export function points(score) {
	return String(score).replace("-", "−");
}

/** @param {number} change */
export function signed(change) {
	return change > 0 ? `+${change}` : points(change);
}

/** `2:05`, or `1:02:05`. A countdown shows 0 only when it is over. @param {number} ms */
export function clock(ms) {
	const seconds = Math.max(Math.ceil(ms / 1000), 0);
	const [hour, minute] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
	const second = String(seconds % 60).padStart(2, "0");
	return hour ? `${hour}:${String(minute).padStart(2, "0")}:${second}` : `${minute}:${second}`;
}
