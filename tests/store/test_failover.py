"""Small runs of benchmarks/failover.py, which fail if anything is lost, duplicated or half done."""

from benchmarks import failover


def test_kills_on_sqlite():
    assert failover.kills(None, 2, seed=1, phases=["import", "erasure"]) == {"import": 1, "erasure": 1}


def test_kills_on_postgres(cluster):
    assert failover.kills(cluster, 2, seed=1, phases=["migration", "extraction"]) == {"migration": 1, "extraction": 1}


def test_two_servers_and_two_workers_outlive_a_crash_of_each_kind_on_postgres(cluster, tmp_path):
    assert failover.mixed_load(cluster, tmp_path, faults=3, seed=1, hasten=True)["acknowledged"] >= 36
    log = (tmp_path / "log").read_text()
    assert [secret for secret in (cluster.password, "Zanzibar", "group-0") if secret in log] == []
