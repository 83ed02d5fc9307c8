// Runs in the clumsy guest's tab before the page does. It reads the screen, notes what the page sends, and
// holds the page's timers, so that "a moment later" means the same on a busy machine as on an idle one.

(() => {
	const timers = new Map();
	let [now, lastTimer, clicks] = [0, 0, 0];
	let socket;
	let idle = false;
	const sent = [];

	window.setTimeout = (act, ms, ...values) => {
		timers.set(++lastTimer, { due: now + ms, act: () => act(...values) });
		return lastTimer;
	};
	window.clearTimeout = (timer) => timers.delete(timer);
	window.WebSocket = class extends WebSocket {
		constructor(url) {
			super(url);
			socket = this;
			this.addEventListener("message", ({ data }) => {
				const event = JSON.parse(data);
				this.answered ||= event.type === "ready";
				if (event.type === "welcome" || event.type === "you") ({ idle } = event.you ?? event.player);
			});
		}
		send(text) {
			sent.push({ ...JSON.parse(text), idle });
			super.send(text);
		}
	};
	addEventListener("click", () => clicks++, { capture: true });

	const all = (selector) => [...document.querySelectorAll(selector)];
	const text = (selector) => document.querySelector(selector)?.textContent ?? null;
	const number = (node) => Number(node.textContent.replace("−", "-"));

	function box(node) {
		const { x, y, width, height } = node.getBoundingClientRect();
		return { x, y, width, height };
	}

	const label = (node) => node.getAttribute("aria-label") ?? node.textContent;

	function buttonsInSight() {
		const found = all("button:enabled").map((node) => [node, box(node)]);
		const whole = found.filter(([node, { x, y, width, height }]) =>
			[0.1, 0.9].every((part) => node.contains(document.elementFromPoint(x + part * width, y + part * height))),
		);
		return Object.fromEntries(whole.map(([node, place]) => [label(node), place]));
	}

	function hiddenCellsInSight() {
		const [frame, rulers] = [".board", ".corner"].map((part) => all(part)[0]?.getBoundingClientRect());
		const whole = all("[data-screen=match] .covered").filter((node) => {
			const { left, top, right, bottom } = node.getBoundingClientRect();
			return left >= rulers.right && top >= rulers.bottom && right <= frame.right && bottom <= frame.bottom;
		});
		return Object.fromEntries(whole.map((node) => [label(node).split(",")[0], box(node)]));
	}

	function read() {
		const hasOwnRounds = document.querySelector("[aria-label='Your rounds']");
		const scores = all(hasOwnRounds ? ".people .score b" : ".room [aria-current] b").map(number);
		return {
			screen: all("main")[0]?.dataset.screen ?? (all(".join").length ? "join" : "review"),
			online: socket?.readyState === WebSocket.OPEN && Boolean(socket.answered) && !socket.dead,
			sheet: all("[role=dialog]").length > 0,
			round: Number(all(".dashboard b")[1]?.textContent ?? 0),
			chosen: text(".chosen"),
			status: text("[role=status]") ?? "",
			score: scores.length || hasOwnRounds ? scores.reduce((sum, each) => sum + each, 0) : null,
			buttons: buttonsInSight(),
			cells: hiddenCellsInSight(),
			bar: all(".bar > button").map(box),
			hosts: all(".bar > .accent").length > 0,
			overflows: document.documentElement.scrollWidth > innerWidth,
			sent: sent.splice(0),
			clicks,
		};
	}

	window.witness = {
		/** Lets some of the page's time pass, and reads the screen once it is drawn. */
		async look(ms) {
			now += ms;
			for (const [timer, { due, act }] of [...timers]) {
				if (due <= now && timers.delete(timer)) act();
			}
			await new Promise(requestAnimationFrame);
			return JSON.stringify(read()); // Playwright's own way of passing so much is slow.
		},
		/** The click comes a little after the finger lifts. */
		async lookAfterTap(ms) {
			await new Promise(requestAnimationFrame);
			return this.look(ms);
		},
		/** Only a page that has no working socket needs time to pass. */
		lookOnceBack() {
			return this.look(!socket || socket.dead || socket.readyState > WebSocket.OPEN ? 4_000 : 0);
		},
		markSocketDead() {
			if (socket) socket.dead = true;
		},
	};
})();
