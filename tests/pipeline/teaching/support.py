from pipeline.inputs.plugins import load_rulebook
from pipeline.teaching.marker import Marker
from pipeline.workers.runner import Runner
from solver import Limits
from solver.reading import Context


def mark_class(submissions, handouts=None):
    with Runner(load_rulebook(), Context(), Limits()) as runner:
        return Marker(runner).mark_class(submissions, handouts)
