// The secrets by which a server knows this browser: a key for each nickname, and the host key if it was given one.

import { ofThisServer, read, write } from "./storage.js";

const KEY_BYTES = 16;

/** Where the browser refuses storage, a secret still lasts as long as the page. @type {Map<string, string>} */
const unstored = new Map();

/** The key of a nickname, which is made at its first use. @param {string} name */
export function keyOf(name) {
	// Plain http has no `crypto.randomUUID`.
	const bytes = [...crypto.getRandomValues(new Uint8Array(KEY_BYTES))];
	return shareKey(name, bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(""));
}

/**
 * Lets another nickname lead to the same member, unless it has a key already. Returns the key that it has.
 * @param {string} name @param {string} key
 */
export function shareKey(name, key) {
	const label = `key ${name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase()}`;
	return secret(label) ?? keep(label, key);
}

export function hostKey() {
	return secret("host key");
}

/** Forgets a host key that the server has refused, unless another tab has been given a newer one. @param {string} [key] */
export function forgetHostKey(key) {
	if (key !== hostKey()) return;
	unstored.delete("host key");
	write("localStorage", ofThisServer("host key"), null);
}

/**
 * Moves a host link's `#key=…` from the address bar, which a projector shows, into storage. Says whether there was one.
 * Call it once, as the page starts.
 */
export function takeHostKey() {
	const linked = () => new URLSearchParams(location.hash.slice(1)).get("key");
	// A link that is pasted over this page's own address does not load the page again.
	addEventListener("hashchange", () => linked() && location.reload());
	const key = linked();
	if (!key) return false;
	keep("host key", key);
	history.replaceState(null, "", location.pathname + location.search);
	return true;
}

/** @param {string} label @returns {string | undefined} */
function secret(label) {
	return unstored.get(label) ?? read("localStorage", ofThisServer(label))?.key;
}

/** @param {string} label @param {string} key */
function keep(label, key) {
	if (!write("localStorage", ofThisServer(label), { key })) unstored.set(label, key);
	return key;
}
