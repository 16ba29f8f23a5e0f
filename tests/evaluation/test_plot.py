"""`compare --plot`, with as many rows as a model can have."""

from hbparse.evaluation.compare import Row
from hbparse.evaluation.plot import new_figure, plot_decoders


def test_each_search_has_its_own_colour_and_the_legend_hides_no_point():
    work = [*range(30, 36), *[None] * 7, *range(36, 40)]
    rows = [Row(f"d{n}", 8, w, 1, 90, 80 + n, 0, (0, 0), None, None) for n, w in enumerate(work)]
    plot_decoders(figure := new_figure("plot.png"), rows, "title")
    figure.draw_without_rendering()
    [axes], [legend] = figure.axes, figure.legends
    assert len({line.get_color() for line in axes.lines if line.get_linestyle() == "-"}) == 10
    assert len(legend.get_texts()) == len(rows)
    assert not legend.get_window_extent().overlaps(axes.get_window_extent())
