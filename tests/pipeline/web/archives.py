"""Stores with chosen contents, for the pages that show them."""

import os
from dataclasses import replace

from models.queries.attempts import record_outcomes
from models.queries.explorations import record_explorations
from models.queries.runs import RunStatus, start_run, update_run
from models.records import Outcome, Question, Source
from tests.models.support import add_instances, add_sources
from tests.pipeline.benchmarking.comparing.support import CONDITIONS
from tests.pipeline.web.support import SMALL, site_of

PHONE = {"width": 360, "height": 720}


def site_over(store, *plugins, seconds=600):
    return replace(site_of(SMALL, seconds=seconds, plugins=plugins), store=store)


def add_solve(store, *attempts, invalid=None, name="{}.txt"):
    """A run of `solve` over a file for each attempt, and an unreadable one if given its reason."""
    found = [
        Source(os.path.abspath(name.format(text)), 0, text.split()[0], text) for text, _ in attempts
    ]
    if invalid:
        found.append(Source("/in/bad.txt", 0, "jugs", None, message=f"/in/bad.txt:1: {invalid}"))
    with store.writing() as connection:
        run = start_run(connection, CONDITIONS._replace(kind="solve", sitting=None))
        ids = add_sources(connection, run, found)
        record_outcomes(connection, run, [o._replace(instance_id=ids[t]) for t, o in attempts])
        update_run(connection, run, RunStatus.FINISHED)
    return run


def add_exploration(store, spaces, origin="goal"):
    """By instance, its Space, or None for one that ran out of time."""
    with store.writing() as connection:
        run = start_run(connection, CONDITIONS._replace(kind="explore", sitting=None))
        ids = add_instances(connection, "/in/designs.txt", spaces)
        outcomes = [
            Outcome(ids[text], "explored", space=space)
            if space
            else Outcome(ids[text], "timeout", message="reached 9 states")
            for text, space in spaces.items()
        ]
        record_explorations(connection, run, outcomes, Question(origin, 10))
        update_run(connection, run, RunStatus.FINISHED)
    return run
