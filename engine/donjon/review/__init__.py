"""Reviewing games: scoring and judging their moves, and writing that as PGN, JSON or a page."""
