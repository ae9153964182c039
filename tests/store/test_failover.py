"""Small runs of benchmarks/failover.py, which fail if anything is lost, duplicated or half done."""

from benchmarks import failover


def test_a_kill_in_each_phase_on_sqlite():
    assert failover.kills(None, 4, seed=1) == dict.fromkeys(failover.PHASES, 1)


def test_a_kill_in_each_phase_on_postgres(cluster):
    assert failover.kills(cluster, 4, seed=1) == dict.fromkeys(failover.PHASES, 1)


def test_two_servers_and_two_workers_outlive_a_crash_of_each_kind_on_postgres(cluster, tmp_path):
    assert failover.mixed_load(cluster, tmp_path, faults=3, seed=1, hasten=True)["acknowledged"] >= 36
    log = (tmp_path / "log").read_text()
    assert [secret for secret in (cluster.password, "Zanzibar", "group-0") if secret in log] == []
