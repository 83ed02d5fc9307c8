// The big screen's sounds, which the browser makes from a few notes each.

/** Each note is in semitones above middle C. @type {Record<string, number[] | undefined>} */
const TUNES = { tick: [19], reveal: [7, 12, 16], third: [0, 4], second: [4, 7], first: [7, 12, 16, 19, 16, 19, 24] };
const MIDDLE_C_HZ = 261.63;
const NOTE_S = 0.11;

export class Sounds {
	#audio = /** @type {AudioContext | null} */ (null);

	/** A browser keeps a page silent until it is touched. */
	get blocked() {
		return this.#audio?.state !== "running";
	}

	/** Safari starts audio only in a click or just after, so call this in each one. @param {boolean} on */
	turn(on) {
		if (on) {
			this.#audio ??= new AudioContext();
			this.#audio.resume();
		} else {
			this.#audio?.close();
			this.#audio = null;
		}
	}

	/** @param {string} tune */
	play(tune) {
		const audio = this.#audio;
		if (!audio || this.blocked) return; // Notes would pile up, and all sound at the first click.
		for (const [index, note] of TUNES[tune]?.entries() ?? []) {
			const start = audio.currentTime + index * NOTE_S;
			const tone = new OscillatorNode(audio, { type: "triangle", frequency: MIDDLE_C_HZ * 2 ** (note / 12) });
			const volume = new GainNode(audio, { gain: 0.25 });
			volume.gain.setTargetAtTime(0, start, NOTE_S);
			tone.connect(volume).connect(audio.destination);
			tone.start(start);
			tone.stop(start + 6 * NOTE_S);
		}
	}
}
