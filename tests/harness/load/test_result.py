import math
import pickle
import re
from itertools import chain
from xml.etree import ElementTree

import pytest
from attrs import astuple
from hypothesis import given, settings
from hypothesis import strategies as st

from minepot.harness.junit import cases_as_xml
from minepot.harness.load.display import print_summary
from minepot.harness.load.meter import DISTINCT_MESSAGES, Meter
from minepot.harness.load.report import MOST_POINTS, render_report
from minepot.harness.load.result import Result, ServerUse
from minepot.harness.load.summary import cases
from tests.support.load import plan


def reading(picks_ms=(), lag_ms=0.1, cpu_s=0.1, failure=None):
    meter = Meter()
    for ms in picks_ms:
        meter.time("pick", ms / 1000)
        meter.time("lag", lag_ms / 1000)
        meter.counts["picks"] += 1
    if failure:
        meter.fail("no request is refused", failure)
        meter.error(failure)
    return pickle.loads(pickle.dumps(meter.take(connections=4, cpu_s=cpu_s)))


def result_of(*readings, **plan_changes):
    result = Result(plan(**plan_changes))
    result.add_interval(1, False, list(readings), None)
    return result


def test_percentiles_come_from_all_workers_samples_together():
    result = result_of(reading([1] * 980), reading([500] * 19 + [900]))
    pick = result.totals.latency("pick")
    assert (pick.count, result.peak_connections) == (1_000, 8)
    assert (pick.p50_ms, pick.p95_ms, pick.p99_ms, pick.max_ms) == pytest.approx((1, 1, 500, 900), rel=0.002)


@given(st.lists(st.lists(st.integers(0, 60_000_000), max_size=60), min_size=1, max_size=4).filter(any))
@settings(max_examples=30)
def test_merged_percentiles_are_those_of_the_sorted_samples(workers_us):
    totals = Meter()
    for samples_us in workers_us:
        totals.add(reading([us / 1000 for us in samples_us]).meter)
    everything = sorted(chain(*workers_us))
    exact = [
        everything[math.ceil(len(everything) * percent / 100) - 1] / 1000 for percent in (50, 95, 99, 100)
    ]
    assert astuple(totals.latency("pick")) == pytest.approx((len(everything), *exact), rel=0.001)


def test_a_meter_starts_again_after_a_reading():
    meter = Meter()
    meter.time("join", 10**6)  # beyond the histogram: kept at its top, not dropped
    assert meter.latency("join").max_ms == pytest.approx(3_600_000, rel=0.002)
    meter.take()
    assert meter.latency("join") is None


def test_distinct_messages_are_bounded():
    meter = Meter()
    for number in range(1_000):
        meter.fail("every bot joins", str(number))
    assert (len(meter.failures), meter.failures.total()) == (DISTINCT_MESSAGES + 1, 1_000)


def test_rates_leave_out_the_ramp():
    result = Result(plan())
    result.add_interval(1, True, [reading([1] * 10)], ServerUse(0.9, 80))
    result.add_interval(3, False, [reading([1] * 200)], ServerUse(0.5, 70))
    found = result.to_json()
    assert (found["picks"], found["picks_per_s"]) == (210, 100)
    assert found["server"] == {"cpu_percent": 25, "peak_memory_mb": 80}


@pytest.mark.parametrize(
    ("limit", "verdict"), [(None, "passed"), (21, "passed"), (19, "failed"), (0, "failed")]
)
def test_the_threshold_is_on_the_pick_p99(limit, verdict):
    assert result_of(reading([1] * 90 + [20] * 10), max_p99_ms=limit).verdict == verdict


@pytest.mark.parametrize(
    ("limits", "failures"),
    [
        ({"max_join_p99_ms": 31, "max_reveal_p99_ms": 8, "min_picks_per_s": 3}, []),
        ({"max_join_p99_ms": 29}, ["Join p99 was 30.0"]),
        ({"max_reveal_p99_ms": 6}, ["Reveal p99 was 7.0"]),
        ({"min_picks_per_s": 3.5}, ["There were 3.00 picks a second, under the limit of 3.5."]),
    ],
)
def test_joins_reveals_and_throughput_have_thresholds(limits, failures):
    meter = Meter()
    meter.time("join", 0.03002)
    meter.time("reveal", 0.007005)
    result = result_of(meter.take(), reading([1, 1, 1]), **limits)
    assert len(result.failures) == len(failures)
    assert all(map(str.startswith, result.failures, failures))
    assert limits.items() <= result.to_json()["plan"].items()


def test_a_threshold_on_what_never_happened_fails():
    assert "No reveal was timed" in result_of(reading([1]), max_reveal_p99_ms=5).failures[0]


def test_a_test_without_picks_fails():
    assert result_of(reading()).failures[0].startswith("No pick was confirmed.")


@pytest.mark.parametrize(
    ("measured", "sign"),
    [
        (reading([5], cpu_s=0.95), "95% of a core"),
        (reading([60], lag_ms=50), "50 ms late"),
        (reading([900], lag_ms=50), None),  # a slow server is not the generator's fault
        (reading([2], lag_ms=1.5), None),
    ],
)
def test_a_struggling_generator_is_a_warning_and_no_failure(measured, sign):
    result = result_of(measured)
    assert [sign in warning for warning in result.warnings] == ([True] if sign else [])
    assert result.verdict == "passed"


def test_a_servers_words_stay_text(capsys):
    result = result_of(reading([1], failure="<script>[/red]"))
    assert "<script>" not in render_report(result)
    assert "&lt;script&gt;[/red]" in render_report(result)
    print_summary(result)
    assert "<script>[/red]" in capsys.readouterr().out


def test_the_report_needs_no_other_file():
    page = render_report(result_of(reading([1, 2])))
    assert re.findall(r"(?:src|href)=\"([^\"]*)|url\(|@import", page) == ["data:,"]
    assert "Pick to picked" in page
    assert "Server memory" not in page


def test_a_test_interrupted_at_once_still_has_a_report():
    result = Result(plan())
    result.interrupted = True
    assert "interrupted" in render_report(result)
    assert (result.to_json()["passed"], result.failures) == (False, [])


def test_a_long_test_is_plotted_by_its_peaks():
    result, calm, spike = Result(plan()), reading([1]), reading([1] * 50)
    for second in range(1, MOST_POINTS + 10):
        result.add_interval(second, False, [spike if second == 101 else calm], None)
    picks_line = re.search(r'<path class="line1" d="([^"]*)', render_report(result))[1]
    heights = [float(y) for y in re.findall(r" ([\d.]+)h0", picks_line)]
    assert len(heights) <= MOST_POINTS
    assert min(heights) == 0


def waits(*spans):
    meter = Meter()
    for due, now in spans:
        meter.answered("pick", due, now)
        meter.counts["picks"] += 1
    return meter.take()


def plot(page, title):
    return next(figure for figure in page.split("<figure>") if f"<b>{title}" in figure)


def test_answers_after_the_end_are_plotted_and_change_no_mean():
    result = result_of(reading([5] * 30))
    result.add_interval(8.5, False, [waits((0.5, 8.48))], None, overtime=True)
    page = render_report(result)
    assert ">8,000</text>" in plot(page, "Pick to picked")
    assert 'class="stall"' in plot(page, "Pick to picked")
    assert '<span class="bad">failed, with 1 stall</span>' in page
    assert result.to_json()["picks_per_s"] == 30


def test_a_moment_of_overtime_is_no_spike_and_no_collapse():
    result = Result(plan())
    for second in (1, 2):
        result.add_interval(second, False, [reading([5] * 30)], None)
    result.add_interval(2.002, False, [reading([5])], None, overtime=True)
    assert [interval.picks_per_s for interval in result.timeline] == [30, 30, 1]
    assert re.findall(r" ([\d.]+)h0", plot(render_report(result), "Picks a second")) == ["0.0", "0.0"]


def test_every_stall_is_named_once_whichever_workers_saw_it(capsys):
    result = result_of(waits((2, 4), (9, 9.9), (20, 21.5)), waits((3, 5.5), (2.5, 4)))
    assert result.to_json()["stalls"] == [{"start_s": 2, "length_s": 3.5}, {"start_s": 20, "length_s": 1.5}]
    print_summary(result)
    for text in (capsys.readouterr().out, render_report(result)):
        assert "3.5 s, starting at 2.0 s; 1.5 s, starting at 20.0 s" in text


@pytest.mark.parametrize(("max_stall_ms", "verdict"), [(0, "failed"), (5_900, "failed"), (6_000, "passed")])
def test_a_stall_fails_the_test_unless_it_is_allowed(max_stall_ms, verdict):
    result = result_of(waits((2, 8), (9, 10.5)), max_stall_ms=max_stall_ms)
    (said,) = result.failures + result.warnings
    assert said.startswith("Answers stalled 2 times, the longest for 6.0 s, starting at 2.0 s.")
    assert result.verdict == verdict


def test_a_limit_on_stalls_of_under_a_second_is_checked_too():
    meter = Meter(plan(max_stall_ms=200).stall_s)
    meter.answered("pick", 1, 1.3)
    assert "The limit is 0.2 s" in result_of(meter.take(), reading([1]), max_stall_ms=200).failures[0]


def test_junit_has_a_case_for_each_limit_and_check():
    result = result_of(reading([80], failure="<no>\x1b"), max_p99_ms=50, min_picks_per_s=1)
    assert cases(result)[0].verdict == "error"  # as when a worker dies before the last reading
    result.add_interval(9, False, [reading()], None, overtime=True)
    suite = ElementTree.fromstring(cases_as_xml("minepot.load", cases(result)).encode())[0]
    assert [suite.get(total) for total in ("tests", "failures", "errors")] == ["12", "2", "0"]
    assert {case.get("name"): case[0].text[:12] for case in suite if len(case)} == {
        "no request is refused": "<no>\ufffd",
        "pick p99 is within its limit": "Pick p99 was",
    }


def test_junit_passes_nothing_that_an_interrupted_test_did_not_check():
    result = result_of(reading(failure="no"), max_p99_ms=50)
    result.interrupted = True
    assert [case.verdict for case in cases(result)] == ["error", "failure"]


def test_the_plots_need_no_style_sheet():
    page = render_report(result_of(waits((0.2, 1.4)), reading([1, 2]), max_p99_ms=50))
    shapes = re.findall(r"<(path|line|rect) ([^>]*)", page)
    assert {kind for kind, _ in shapes} == {"path", "line", "rect"}
    assert all(('fill="#' if kind == "rect" else 'stroke="#') in rest for kind, rest in shapes)
    assert all('fill="none"' in rest for kind, rest in shapes if "h0" in rest)


@pytest.mark.parametrize(
    ("limits", "sentence"),
    [
        ({}, "The only limit on speed was: no stall of 1 s or more."),
        ({"max_p99_ms": 50, "min_picks_per_s": 1}, "pick p99 at most 50 ms; at least 1 picks a second."),
    ],
)
def test_the_verdict_states_its_limits(limits, sentence, capsys):
    result = result_of(reading([1]), **limits)
    print_summary(result)
    for text in (capsys.readouterr().out, render_report(result), result.to_json()["judged_by"]):
        assert sentence in " ".join(text.split())


def test_the_joins_of_a_short_ramp_are_a_line():
    meter = Meter()
    for ms in range(1, 41):
        meter.time("join", ms / 1000)
    heights = re.findall(r" ([\d.]+)h0", plot(render_report(result_of(meter.take())), "Joins from quickest"))
    assert len(set(heights)) == 40
