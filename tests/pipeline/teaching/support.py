from pipeline.plugins import load_rulebook
from pipeline.runner import Runner
from pipeline.teaching.marker import Marker
from solver import Limits
from solver.reading import Context


def mark_class(submissions, handouts=None):
    with Runner(load_rulebook(), Context(), Limits()) as runner:
        return Marker(runner).mark_class(submissions, handouts)
