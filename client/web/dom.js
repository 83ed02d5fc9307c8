// A screen is a function that describes its elements with `h`, and `patch` makes the document match.
// Strings only ever become text nodes and attribute values, so nobody's nickname can become markup.

/**
 * @typedef {{tag: string, props: Record<string, any>, children: Child[]}} Sketch
 * @typedef {Sketch | Element | string | number | false | null | undefined | Child[]} Child
 */

const SVG_TAGS = new Set(["svg", "path"]);

/** What each node was last drawn from. @type {WeakMap<Node, {key: string, props: Sketch["props"]}>} */
const drawn = new WeakMap();

/**
 * `h("p.muted", {title}, text)`. Among the props, `key` tells like siblings apart, `onclick` and its kin
 * are handlers, and `--name` is a style variable. Children that are false, null or empty are left out.
 * @param {string} tag @param {Sketch["props"]} props @param {Child[]} children @returns {Sketch}
 */
export function h(tag, props = {}, ...children) {
	return { tag, props, children };
}

/**
 * Nodes that stay are changed in place, so they keep their focus, scroll position and typed text.
 * @param {Element} parent @param {Child[]} children
 */
export function patch(parent, children) {
	const old = new Map([...parent.childNodes].map((node) => [drawn.get(node)?.key, node]));
	/** @type {Map<string, number>} */
	const counts = new Map();
	const nodes = flattened(children).map((child) => {
		if (child instanceof Element) return child;
		const kind = typeof child === "string" ? "text" : `${child.tag} ${child.props.key}`;
		counts.set(kind, (counts.get(kind) ?? 0) + 1);
		const key = `${kind} ${counts.get(kind)}`;
		return draw(child, key, old.get(key));
	});
	const staying = new Set(nodes);
	for (const node of [...parent.childNodes]) {
		if (!staying.has(node)) node.remove();
	}
	let next = parent.firstChild;
	for (const node of nodes) {
		if (node === next) next = node.nextSibling;
		else parent.insertBefore(node, next);
	}
}

/** A new element, for a part that keeps its own nodes. @param {string} tag @param {Sketch["props"]} props */
export function element(tag, props = {}) {
	const node = /** @type {HTMLElement} */ (create(tag));
	for (const [name, value] of Object.entries(props)) setProp(node, name, value);
	return node;
}

/** @param {Child} child @returns {(Sketch | Element | string)[]} */
function flattened(child) {
	if (Array.isArray(child)) return child.flatMap(flattened);
	if (typeof child === "number") return [String(child)];
	return child ? [child] : [];
}

/** @param {Sketch | string} sketch @param {string} key @param {ChildNode} [old] @returns {ChildNode} */
function draw(sketch, key, old) {
	if (typeof sketch === "string") {
		const text = old ?? new Text();
		if (text.nodeValue !== sketch) text.nodeValue = sketch;
		drawn.set(text, { key, props: {} });
		return text;
	}
	const node = /** @type {HTMLElement} */ (old ?? create(sketch.tag));
	const before = drawn.get(node)?.props ?? {};
	for (const name in { ...before, ...sketch.props }) {
		if (sketch.props[name] !== before[name]) setProp(node, name, sketch.props[name]);
	}
	drawn.set(node, { key, props: sketch.props });
	patch(node, sketch.children);
	return node;
}

/** @param {string} tag */
function create(tag) {
	const [name, ...classes] = tag.split(".");
	const node = SVG_TAGS.has(name)
		? document.createElementNS("http://www.w3.org/2000/svg", name)
		: document.createElement(name);
	if (classes.length) node.classList.add(...classes);
	return node;
}

/** @param {HTMLElement} node @param {string} name @param {any} value */
function setProp(node, name, value) {
	if (name === "key") return;
	if (name.startsWith("on") || name === "value") Object.assign(node, { [name]: value });
	else if (name.startsWith("--")) node.style.setProperty(name, value);
	else if (value == null || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
	else node.setAttribute(name, value);
}
