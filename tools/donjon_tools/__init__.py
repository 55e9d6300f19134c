"""The tools around the engine: matches, training and the `donjon` command. Internal: only the command is public."""
