from random import Random

from attrs import evolve

from minepot.engine import mine_odds
from minepot.engine.review import review_match, whole_percent
from minepot.engine.review.record import Incident, RoundLog
from minepot.protocol import decode_event, events, reviews
from minepot.protocol.codec import MAX_EVENT_BYTES, encode
from minepot.protocol.reviews import review_event, review_lines
from tests.support.reviews import random_match, record_of


def test_the_overlay_folds_into_each_round_s_odds():
    match, boards = random_match(Random(2), 9, 9, 27, players=3)
    own = {}
    for played, board in zip(review_event(review_match(match)).rounds, boards, strict=True):
        own |= dict(played.odds)
        odds = [chance for row in mine_odds(board, 27) for chance in row]
        wanted = {cell: whole_percent(chance) for cell, chance in enumerate(odds) if chance is not None}
        assert {cell: played.usual if own.get(cell, -1) < 0 else own[cell] for cell in wanted} == wanted


def test_each_seat_s_line_is_the_listed_players_and_itself():
    match, _ = random_match(Random(1), 9, 9, 27, players=103)
    lines, review = review_lines(match, 5), review_match(match)
    sent = {seat: decode_event(lines.head + lines.tail_for(seat)) for seat in (1, 102, 999)}
    assert sent == {seat: review_event(review, seat) for seat in sent}
    assert [player.id for player in sent[102].players] == list(range(1, 101))
    assert [event.you and event.you.id for event in sent.values()] == [None, 102, None]
    assert sum(sum(tally[1:]) for tally in sent[1].rounds[0].tallies) == 103


def test_a_long_match_is_cut_but_its_figures_are_whole(monkeypatch):
    for name, limit in {"MOST_ROUNDS": 10, "MOST_CALLS": 25, "MOST_ODDS_CHANGES": 60}.items():
        monkeypatch.setattr(reviews, name, limit)
    review = review_match(random_match(Random(1), 9, 9, 27, players=3)[0])
    event = review_event(review, you=3)
    overlays = [played.usual >= 0 for played in event.rounds]
    assert (len(event.rounds), event.total_rounds) == (10, len(review.rounds))
    assert [len(player.calls) for player in (*event.players, event.you)] == [10, 10, 10]
    assert event.you.right + event.you.wrong == len(review.rounds)
    assert set(overlays) == {True, False}
    assert overlays == sorted(overlays, reverse=True)
    assert min(played.best_chance for played in event.rounds) >= 50


def test_the_largest_review_fits_on_a_line():
    """Every limit is reached at once, with numbers and names as long as a server can make them."""
    name, seat, last_round, cell = "💣" * 16, 10**7, 1_728_000, 9_999
    rounds, players = reviews.MOST_ROUNDS, events.LISTED_PLAYERS
    call = (last_round, cell, False, -1_000, 100, 2)
    played = events.ReviewedRound(
        round=last_round,
        pot=10_000,
        opened=(cell,) * (10_000 // rounds),
        tallies=((cell, 100, 100),) * (10_000 // rounds),
        best_chance=100,
        missed=cell,
        leaders=(seat,) * reviews.MOST_LEADERS,
        usual=100,
        odds=((cell, 100),) * (reviews.MOST_ODDS_CHANGES // rounds),
        better=(cell, False, 100),
    )
    cost = (10_000, 10**8)
    costs = events.Costs(10**8, cost, cost, cost, last_round)
    calls = (call,) * (reviews.MOST_CALLS // players)
    player = events.ReviewedPlayer(
        seat, name, False, 10_000, -(10**7), -1e7 - 0.25, *[10_000] * 3, calls, costs
    )
    player = evolve(player, first_round=last_round, strategy="expert", time_ms=86_400_000)
    largest = evolve(
        review_event(review_match(random_match(Random(1), 2, 2, 1, players=2)[0])),
        board=("*" * 100,) * 100,
        rounds=(played,) * rounds,
        players=(player,) * players,
        incidents=(events.Incident(last_round, seat, "disconnected", name),) * reviews.MOST_INCIDENTS,
        you=evolve(player, calls=(call,) * rounds),
        awards=(events.Award("judgement", seat, name, -1e7 - 0.25, last_round, cell, False),) * 3,
    )
    assert len(encode(largest)) <= MAX_EVENT_BYTES


def test_only_the_listed_players_kicks_are_sent():
    kicks = (Incident(1, 100, "kicked"), Incident(1, 101, "kicked"))
    review = review_match(random_match(Random(1), 3, 3, 2, players=101, kicks=kicks)[0])
    assert review_event(review).incidents == (events.Incident(1, 100, "kicked", None),)


def test_an_award_may_go_to_a_player_who_is_not_listed():
    log = RoundLog()
    log.add(1, [(103, 1, True)])
    lines = review_lines(record_of(["o*.", "..."], log, players=103), 5)
    assert decode_event(lines.head + lines.tail_for(1)).awards == (
        events.Award("judgement", 103, "p103", 5.3),
        events.Award("luck", 103, "p103", 46.7),
        events.Award("boldest", 103, "p103", 33, round=1, cell=1, mine=True),
    )


def test_a_figure_is_rounded_once_so_that_every_report_agrees():
    for seed in range(200):
        review = review_match(random_match(Random(seed), 2, 3, 2, players=3)[0])
        event = review_event(review)
        for player, sent in zip(review.players, event.players, strict=True):
            assert sent.luck == round(player.luck, 1)
            assert round(player.shown_expected + sent.luck, 6) == sum(call.points for call in player.calls)
        lucks = {player.id: player.luck for player in event.players}
        assert all(award.value == lucks[award.player] for award in event.awards if award.kind == "luck")
