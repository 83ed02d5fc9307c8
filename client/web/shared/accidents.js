// Guards against two slips: a tap that was meant for the screen before, and the browser's Back.

const PAUSE_MS = 700;

/** After the screen changes, its buttons ignore input for a moment. They do not look disabled meanwhile. */
export class InputPause {
	#layout = /** @type {string | null} */ (null);
	#timer = 0;

	constructor() {
		/** @param {Event} event */
		function ignore(event) {
			if (!(/** @type {Element} */ (event.target).closest("[aria-disabled=true] :is(button, a, .shade)"))) return;
			event.preventDefault();
			event.stopImmediatePropagation();
		}
		addEventListener("click", ignore, { capture: true });
	}

	/** @param {string} layout It differs whenever other controls have come under the finger. */
	update(layout) {
		if (this.#layout !== null && layout !== this.#layout) {
			document.body.setAttribute("aria-disabled", "true");
			clearTimeout(this.#timer);
			this.#timer = setTimeout(() => document.body.removeAttribute("aria-disabled"), PAUSE_MS);
		}
		this.#layout = layout;
	}
}

/** A sheet or the review has one entry in the browser's history, so that Back closes it and stays in the page. */
export class BackButton {
	#goingBack = false;

	/** @param {() => void} close @param {() => void} changed */
	constructor(close, changed) {
		addEventListener("popstate", () => {
			if (!this.#goingBack) close();
			this.#goingBack = false;
			changed();
		});
	}

	/** @param {boolean} somethingIsOpen */
	update(somethingIsOpen) {
		if (this.#goingBack || somethingIsOpen === (history.state === "open")) return;
		this.#goingBack = !somethingIsOpen;
		if (somethingIsOpen) history.pushState("open", "");
		else history.back();
	}
}
