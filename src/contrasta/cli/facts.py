"""`contrasta facts`: fill, search and tend the store of fact-checks."""

import argparse


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    commands.add_parser("facts", help="fill, search and tend the store of fact-checks")
