import pytest

from tests.pipeline.cluster.support import Cluster


@pytest.fixture
def start_cluster(tmp_path):
    """Starts a scheduler, without workers, in a folder that holds neither instances nor store."""
    clusters = []

    def start(*options, env=None):
        clusters.append(Cluster(tmp_path / "cluster", *options, env=env))
        return clusters[-1]

    yield start
    for cluster in clusters:
        cluster.close()
