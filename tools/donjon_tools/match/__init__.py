"""Engine matches: the runner, its statistics, and its local or cluster workers."""
