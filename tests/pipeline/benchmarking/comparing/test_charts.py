"""Each picture, read back from what was drawn and held against its numbers."""

import numpy as np
import pytest

from pipeline.benchmarking.charts import canvas, figures, gallery
from pipeline.benchmarking.charts.figures import layers_chart
from pipeline.benchmarking.comparing.samples import Answer, CaseSample


@pytest.fixture
def drawn(monkeypatch):
    """The axes of each chart, as it is finished."""
    found = []
    monkeypatch.setattr(canvas, "_svg", lambda axes: found.append(axes))
    return found


def solved(lengths, puzzle="clock", engine="bfs", first_id=0):
    return [
        CaseSample(
            id, puzzle, engine, [(id + 1) / 1000], (Answer("solved", length, 1),), (), 10 * (id + 1)
        )
        for id, length in enumerate(lengths, first_id)
    ]


def bars(patch):
    tops, edges, bottoms = patch.get_data()
    return (tops - bottoms).tolist(), edges


def test_a_few_long_answers_neither_bend_nor_squeeze_the_other_lengths(drawn):
    counts = [11, 10, 10, 8, 5, 2]
    lengths = [*np.repeat(range(10, 16), counts).tolist(), 400, 5_000_000]
    *_, most, longest = gallery.of_results(solved(lengths))
    heights, edges = bars(drawn[-2].patches[0])
    assert (heights, edges.tolist()) == (counts, [n - 0.5 for n in range(10, 17)])
    heights, edges = bars(drawn[-1].patches[0])
    assert (heights[0], heights[-1], sum(heights), len(set(np.diff(edges)))) == (1, 1, 2, 1)
    assert "2 longer answers" in most.caption
    assert "5,000,000" in longest.caption


def test_evenly_spread_lengths_are_drawn_level_even_if_none_is_odd(drawn):
    *_, chart = gallery.of_results(solved(range(0, 640, 2)))
    assert set(bars(drawn[-1].patches[0])[0]) == {8}
    assert "Each bar is 16 lengths" in chart.caption


def test_no_two_puzzles_share_a_colour_and_none_is_dropped(drawn):
    rows = [row for n in range(14) for row in solved([3], f"puzzle{n}", first_id=n)]
    list(gallery.of_results(rows))
    patches = drawn[-1].patches
    assert len({patch.get_facecolor() for patch in patches}) == len(patches)
    assert sum(sum(bars(patch)[0]) for patch in patches) == 14
    assert drawn[-1].get_legend().get_texts()[-1].get_text() == "7 others"


def test_times_are_drawn_where_they_belong_and_rank_only_engines_given_the_same_work(drawn):
    cactus, *_ = gallery.of_results(solved([1, 1]) + solved([1], engine="dfs", first_id=2))
    assert drawn[0].lines[0].get_xydata().tolist() == [[1, 0.001], [2, 0.002]]
    assert drawn[1].lines[1].get_xydata().tolist() == [[30, 0.003]]
    assert "do not rank" in cactus.caption
    cactus, *_ = gallery.of_results(solved([1, 1]) + solved([1, 1], engine="dfs"))
    assert "is better" in cactus.caption


@pytest.mark.parametrize(
    ("layers", "scale"), [([1], "linear"), ([1, 4, 3, 1], "linear"), ([1, 10**9, 7], "log")]
)
def test_every_layer_has_a_bar_that_can_be_seen(drawn, layers, scale):
    chart = layers_chart(layers, "goal")
    (axes,) = drawn
    tops, edges, _ = axes.patches[0].get_data()
    assert (tops.tolist(), edges[0], edges[-1]) == (layers, -0.5, len(layers) - 0.5)
    assert (axes.get_yscale(), "logarithmic" in chart.caption) == (scale, scale == "log")
    lowest = (axes.transData + axes.transAxes.inverted()).transform((0, min(layers)))[1]
    assert lowest > 0.02


def test_one_odd_layer_shows_among_a_hundred_thousand(drawn):
    layers = [50] * 100_001
    layers[31_234], layers[-1] = 10**9, 1
    layers_chart(layers, "start")
    most, edges, _ = drawn[0].patches[0].get_data()
    assert edges[most.argmax()] < 31_234 < edges[most.argmax() + 1]
    assert sorted(most)[-2:] == [50, 10**9]
    assert np.diff(edges).min() >= 500


@pytest.mark.parametrize("span", [1, 1.05, 2.4, 7, 31, 99, 130, 10**4, 10**9])
def test_a_logarithmic_axis_has_at_least_two_labels(drawn, span):
    for low in 1.01e-5, 2.1e-5, 9.5e-5:
        figures.time_against_states({"a": [(low * 1e6, low), (low * 1e6 * span, low * span)]})
        for axis in drawn[-1].xaxis, drawn[-1].yaxis:
            least, most = axis.get_view_interval()
            assert 2 <= sum(least <= tick <= most for tick in axis.get_majorticklocs()) <= 9
