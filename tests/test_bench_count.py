"""The bench count is the search's signature. A change that should not alter the search must leave it alone."""

BENCH = 1913924  # a commit that changes it gives the new count on a `Bench:` line


def test_the_bench_searches_the_recorded_number_of_nodes(cli):
    nodes, word, *_ = cli("bench", timeout=600).stdout.splitlines()[-1].split()
    assert (int(nodes), word) == (BENCH, "nodes")
