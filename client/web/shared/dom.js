// A screen is a function that describes its elements with `h`, and `patch` makes the document match.
// Strings only ever become text nodes and attribute values, so nobody's nickname can become markup.

/** @typedef {Record<string, any>} Props */

export class Sketch {
	/** @param {string} tag @param {Props} props @param {Child[]} children */
	constructor(tag, props, children) {
		this.tag = tag;
		this.props = props;
		this.children = children;
	}
}

const SVG_TAGS = new Set(["svg", "path"]);

/** What each node was last drawn from. @type {WeakMap<Node, Sketch>} */
const drawn = new WeakMap();

/**
 * `h("p.muted", text)`, or `h("p.muted", {title}, text)`. Among the props, `key` tells like siblings apart, `onclick` and
 * its kin are handlers, and `--name` is a style variable. Children that are false, null or empty are left out.
 * @param {string} tag @param {Props | Child} [first] @param {Child[]} rest
 */
export function h(tag, first, ...rest) {
	if (first?.constructor === Object) return new Sketch(tag, /** @type {Props} */ (first), rest);
	return new Sketch(tag, {}, [/** @type {Child} */ (first), ...rest]);
}

/**
 * Nodes that stay are changed in place, so they keep their focus, scroll position and typed text.
 * @param {Element} parent @param {Child[]} children
 */
export function patch(parent, children) {
	const unused = [...parent.childNodes];
	const nodes = flattened(children, []).map((child) => {
		const index = unused.findIndex((node) => fits(node, child));
		const old = index < 0 ? undefined : unused.splice(index, 1)[0];
		return child instanceof Element ? child : draw(child, old);
	});
	for (const node of unused) node.remove();
	let next = parent.firstChild;
	for (const node of nodes) {
		if (node === next) next = node.nextSibling;
		else parent.insertBefore(node, next);
	}
}

/** A new element, for a part that keeps its own nodes. @param {string} tag @param {Props} props */
export function element(tag, props = {}) {
	const node = /** @type {HTMLElement} */ (create(tag));
	for (const [name, value] of Object.entries(props)) setProp(node, name, value);
	return node;
}

/** Under a Russian or Greek layout, or an input method, the key's place stands in for its letter. @param {KeyboardEvent} event */
export function letterOf({ key, code }) {
	const isForeign = key === "Process" || /^(?!\p{Script=Latin})[\p{L}\p{M}]$/u.test(key);
	return (isForeign ? code.replace("Key", "") : key).toLowerCase();
}

/** @param {Child} child @param {(Sketch | Element | string)[]} found */
function flattened(child, found) {
	if (Array.isArray(child)) for (const each of child) flattened(each, found);
	else if (typeof child === "number") found.push(String(child));
	else if (child) found.push(child);
	return found;
}

/** @param {Node} node @param {Sketch | Element | string} child */
function fits(node, child) {
	if (typeof child === "string") return node instanceof Text;
	if (child instanceof Element) return node === child;
	const before = drawn.get(node);
	return before?.tag === child.tag && before.props.key === child.props.key;
}

/** @param {Sketch | string} sketch @param {ChildNode} [old] @returns {ChildNode} */
function draw(sketch, old) {
	if (typeof sketch === "string") {
		const text = old ?? new Text();
		if (text.nodeValue !== sketch) text.nodeValue = sketch;
		return text;
	}
	const node = /** @type {HTMLElement} */ (old ?? create(sketch.tag));
	const before = drawn.get(node)?.props ?? {};
	for (const name in before) {
		if (!(name in sketch.props)) setProp(node, name, null);
	}
	for (const name in sketch.props) {
		if (sketch.props[name] !== before[name]) setProp(node, name, sketch.props[name]);
	}
	drawn.set(node, sketch);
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
