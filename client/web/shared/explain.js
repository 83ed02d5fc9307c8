// The server's codes, put into the user's language.

// Only the server's own words say which limit or setting is meant.
const MANY_CAUSES = ["server_full", "bad_settings"];

/**
 * A code that we do not know keeps the server's words.
 * @param {Words} words @param {import("./connection.js").Trouble} trouble
 */
export function explain({ _ }, { code, message, detail, until, request }) {
	const sentences = new Map(
		Object.entries({
			bad_message: _("The server did not understand that. It may be another version of Minepot."),
			bad_version: _("That server runs another version of Minepot. Upgrade the older one."),
			bad_room: _("A room name is 1 to 32 of a-z, 0-9, _ and -."),
			bad_password: _("That password is wrong. Ask whoever runs the room."),
			needs_password: _("A password is needed. Ask whoever runs the room."),
			no_new_rooms: _("This server has no such room, and opens no new ones."),
			was_locked: _("This room was locked. Type its password to open it again."),
			"bad_name by_host": _("The host chose your nickname for this evening."),
			"bad_player merge": _("That player cannot be merged. They may have gone, or be a bot."),
			by_host: _("The host has banned you from this room."),
			by_operator: _("The operator has banned you from this server."),
			drain_cancelled: _("The server is staying up after all."),
			seat_in_use: _("Your seat is open in another window."),
			not_owner: _("You only stand in for the host, so you cannot do that."),
			bad_host_key: _("That host link is out of date. Join without it, or ask the operator for the new one."),
			bad_token: _("Your old seat was gone, so you have a new one."),
			bad_name: _("A nickname needs at least one visible character."),
			bad_settings: _("The server does not allow those settings."),
			bad_strategy: _("This server has no such bot."),
			bad_player: _("That player has already gone."),
			not_host: _("Only the host can do that."),
			match_running: _("Wait until the match has ended."),
			no_match: _("The match has ended."),
			too_few_players: _("A match needs two players. Add a bot, or wait for someone."),
			not_playing: _("You are watching this match, so you cannot pick."),
			stale_round: _("Too late: that round had ended."),
			already_picked: _("You have picked this round, and a pick is final."),
			bad_cell: _("Pick a hidden cell."),
			server_full: _("The server has no room for more. Try again later."),
			banned: _("You are banned from here."),
			room_closed: _("This room is closed to newcomers."),
			draining: _("The server is about to shut down, so no new match can start."),
			no_odds: _("The host does not allow odds."),
			no_review: _("The server has no review of this match."),
			kicked: _("The host removed you from the room."),
			removed: _("You were removed from the room."),
			closed: _("The room has been closed."),
			replaced: _("Your seat was taken over from another window."),
			timeout: _("The server heard nothing from you for too long."),
			too_long: _("That was too long for the server. Try a shorter name or password."),
			too_fast: _("Too many requests or wrong passwords. Wait a moment, then try again."),
			shutdown: _("The server has shut down."),
			no_socket: _(
				"Cannot reach the game. The server may have stopped, or a proxy in front of it does not pass on WebSockets (the Upgrade and Host headers).",
			),
		}),
	);
	const theirs = (message || code).slice(0, 200);
	const ours = sentences.get(`${code} ${detail ?? request}`) ?? sentences.get(detail ?? "") ?? sentences.get(code);
	const time = until && new Date(until * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
	const parts = [ours ?? theirs, ours && message && MANY_CAUSES.includes(code) && theirs];
	return [...parts, time && _("The ban ends at {time}.", { time })].filter(Boolean).join(" ");
}
