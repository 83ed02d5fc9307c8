// Calls a player back to a tab that is not in front, and keeps the screen of one that is from locking.

import { othersAwaited } from "../shared/narration.js";

export const HURRY_S = 5;

export class Attention {
	#lastCall = "";
	#audio = /** @type {AudioContext | null} */ (null);
	#wakeLock = /** @type {Promise<WakeLockSentinel | undefined> | undefined} */ (undefined);

	/** Safari starts sound only in a tap. */
	allowSound() {
		this.#audio ??= new AudioContext();
		return this.#audio;
	}

	/**
	 * Chimes once for each reason: a round's start, being the last, and the last seconds.
	 * @param {import("../shared/visit.js").Visit | null} visit @param {Words} words
	 * @param {boolean} allowed
	 */
	update(visit, { _ }, allowed) {
		const view = visit?.view;
		const wanted = view && allowed && visit.canPick && !document.hasFocus();
		const title = wanted ? `${_("Your pick!")} · Minepot` : "Minepot";
		if (document.title !== title) document.title = title;
		this.#stayAwake(Boolean(view) && !document.hidden);
		if (!view) return;
		const call = `${view.match} ${view.round} ${othersAwaited(view) === 0} ${visit.secondsLeft <= HURRY_S}`;
		if (wanted && call !== this.#lastCall) this.#chime();
		this.#lastCall = call;
	}

	/** Plain http has no such lock, and a phone that saves power refuses it. @param {boolean} wanted */
	#stayAwake(wanted) {
		if (wanted) {
			this.#wakeLock ??= navigator.wakeLock?.request("screen").catch(() => undefined);
		} else {
			this.#wakeLock?.then((lock) => lock?.release());
			this.#wakeLock = undefined;
		}
	}

	#chime() {
		const audio = this.allowSound();
		// A browser keeps a page silent until it is touched, and would then play every chime at once.
		audio.resume();
		if (audio.state !== "running" && !navigator.userActivation?.hasBeenActive) return;
		const tone = new OscillatorNode(audio, { frequency: 880 });
		const volume = new GainNode(audio, { gain: 0.15 });
		volume.gain.setTargetAtTime(0, audio.currentTime, 0.1);
		tone.connect(volume).connect(audio.destination);
		tone.start();
		tone.stop(audio.currentTime + 0.5);
	}
}
