// The controls that every screen is made of.

/** @import { Props } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { grouped } from "./language.js";
import { PAGE } from "./pager.js";

export const LONGEST_NICKNAME = 16;

/** @param {string} text @param {() => unknown} onclick @param {Props & {icon?: IconName}} props */
export function button(text, onclick, { icon: name, ...props } = {}) {
	return h("button", { type: "button", onclick, ...props }, name && icon(name), text);
}

/** A button that shows only its icon. @param {string} label @param {IconName} name @param {() => unknown} onclick @param {Props} props */
export function tool(label, name, onclick, props = {}) {
	return h(
		"button.tool",
		{ key: name, type: "button", title: label, "aria-label": label, onclick, ...props },
		icon(name),
	);
}

/** @param {string} text @param {boolean} on @param {() => unknown} onclick @param {Props} props */
export function toggle(text, on, onclick, props = {}) {
	return h("button.switch", { type: "button", role: "switch", "aria-checked": on, onclick, ...props }, text);
}

/**
 * One of a few. @param {string} label @param {Record<string, Child>} options @param {string} chosen
 * @param {(key: string) => unknown} choose
 */
export function choice(label, options, chosen, choose, disabled = false) {
	const buttons = Object.entries(options).map(([key, caption]) =>
		h("button", { type: "button", "aria-pressed": key === chosen, disabled, onclick: () => choose(key) }, caption),
	);
	return h("div.choice", { role: "group", "aria-label": label }, buttons);
}

/** @param {string} label @param {string} name @param {Props} props */
export function field(label, name, props = {}) {
	const input = h("input", { name, autocomplete: "off", autocorrect: "off", spellcheck: "false", ...props });
	return h("label.field", { key: name }, h("span", label), input);
}

/**
 * The pattern only shows the warning, so give the form's button `formnovalidate`.
 * @param {Words} words @param {string} value @param {Props} props
 */
export function nicknameField({ _ }, value, props = {}) {
	const label = field(_("Nickname"), "name", { value, pattern: `\\s*.{0,${LONGEST_NICKNAME}}\\s*`, ...props });
	return h("fieldset.nickname", label, h("small.gold", _("Only the first 16 characters are kept.")));
}

/** @param {Words} words @param {string} name @param {(name: string) => unknown} rename */
export function renameForm(words, name, rename) {
	const submit = h("button", { formnovalidate: true }, words._("Rename"));
	return form("form.rename", (typed) => rename(typed.name), nicknameField(words, name), submit);
}

/** @param {string} tag @param {(typed: Record<string, string>) => unknown} submit @param {Child[]} children */
export function form(tag, submit, ...children) {
	/** @param {SubmitEvent & {target: HTMLFormElement}} event */
	function onsubmit(event) {
		event.preventDefault();
		submit(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(event.target))));
	}
	return h(tag, { onsubmit }, children);
}

/** @param {string} caption @param {Child} value @param {Props} props */
export function figure(caption, value, props = {}) {
	return h("div.figure", props, h("span", caption), h("b", value));
}

/** @param {Words} words @param {{offset: number, turnTo(offset: number): void}} pager @param {number} total */
export function pageTurner({ _ }, pager, total) {
	const { offset } = pager;
	if (total <= PAGE && !offset) return null;
	const last = Math.min(offset + PAGE, total);
	/** @param {number} step */
	function turn(step) {
		pager.turnTo(offset + step);
		document.querySelector(".people li")?.scrollIntoView({ block: "nearest" });
	}
	return h(
		"div.pager",
		tool(_("Previous page"), "back", () => turn(-PAGE), { disabled: !offset }),
		`${grouped(offset + 1)}–${grouped(last)} / ${grouped(total)}`,
		tool(_("Next page"), "next", () => turn(PAGE), { disabled: last === total }),
	);
}

/** @param {Words} words @param {import("./viewport.js").Viewport} viewport */
export function zoomTools({ _ }, viewport) {
	const props = { "data-needless": viewport.isSmall };
	return [
		tool(_("Zoom out"), "minus", () => viewport.zoom(-1), props),
		tool(_("Zoom in"), "plus", () => viewport.zoom(1), props),
	];
}

/** It offers the language that the page is not in. @param {(language: string) => unknown} speak */
export function languageButton(speak) {
	const [lang, itsName] = document.documentElement.lang === "zh" ? ["en", "EN"] : ["zh", "中文"];
	return button(itsName, () => speak(lang), { class: "tool", lang });
}

/** The middle of a row in a list of people. @param {Child} title @param {Child} detail */
export function who(title, detail) {
	return h("div.who", h("div", title), h("small", detail));
}

/** The first three have the colours of medals. @param {number | null} rank */
export function rankBadge(rank, hasMedal = true) {
	return h("span.badge.rank", { "data-rank": hasMedal && rank }, rank);
}
