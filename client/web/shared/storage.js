// What the browser keeps. Every value has a version, and the game works where storage is refused.

const VERSION = 1;

/** The name of an item. Several servers may share an origin, each under its own sub-path. @param {string} [item] */
export function ofThisServer(item) {
	return ["minepot", new URL("./", location.href).pathname, item].filter(Boolean).join(" ");
}

/** @param {"localStorage" | "sessionStorage"} store @param {string} key */
export function read(store, key) {
	try {
		const stored = JSON.parse(window[store].getItem(key) ?? "{}");
		return stored.version === VERSION ? stored : null;
	} catch {
		return null; // A browser that blocks cookies refuses storage too.
	}
}

/**
 * Says whether the browser allowed it.
 * @param {"localStorage" | "sessionStorage"} store @param {string} key @param {object | null} value Null removes it.
 */
export function write(store, key, value) {
	try {
		if (!value) window[store].removeItem(key);
		else window[store].setItem(key, JSON.stringify({ ...value, version: VERSION }));
		return true;
	} catch {
		return false;
	}
}
