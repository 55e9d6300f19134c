"""A game at the terminal, and the rules that it teaches."""
