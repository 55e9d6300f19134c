"""Explain the rules of chess, in English or French: all of them, or one topic."""

import argparse

from donjon_tools.play import rulebook
from donjon_tools.play.arguments import add_screen_arguments, open_screen


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("topic", nargs="*", metavar="TOPIC", help=f"one of: {rulebook.topic_names()}")
    add_screen_arguments(parser)


def run(args: argparse.Namespace) -> int:
    screen = open_screen(args)
    rulebook.show_topics(screen, rulebook.find_topics(" ".join(args.topic)))
    return 0
