"""The completion scripts, in their shells, against the program's own help and schema."""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts/completion"
FILES = "(files)"


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=60, check=True).stdout


def in_bash(*words: str) -> list[str]:
    script = f"""source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _flowbake "$1"
                 printf '%s\\n' "${{COMPREPLY[@]:-{FILES}}}" """
    return output("bash", "-c", script, SCRIPTS / "flowbake.bash", os.environ["FLOWBAKE"], *words).split()


def in_zsh(*words: str) -> list[str]:
    script = f"""compadd() {{ print -l "$@" }}; _files() {{ print '{FILES}' }}; words=("$@"); CURRENT=$#; source $0"""
    return output("zsh", "-fc", script, SCRIPTS / "flowbake.zsh", os.environ["FLOWBAKE"], *words).split()


class CompletionTest(unittest.TestCase):
    def check(self, words: list[str], expected: list[str]) -> None:
        self.assertCountEqual(in_bash(*words), expected)
        self.assertCountEqual(in_zsh(*words), expected)

    def test_every_flag_of_every_command(self) -> None:
        commands = in_bash("")
        self.assertLessEqual({"bake", "inspect", "merge", "schema"}, set(commands))
        for command in commands:
            text = output(os.environ["FLOWBAKE"], command, "--help")
            self.check([command, "--"], re.findall(r"^ {2,10}(?:-\w, *)?(--[\w-]+)", text, re.MULTILINE))

    def test_prefixes(self) -> None:
        self.check(["ba"], ["bake"])
        self.check(["--v"], ["--version"])
        self.check(["bake", "my dem.tif", "--eng"], ["--engine"])

    def test_values_come_from_the_schema(self) -> None:
        keys = json.loads(output(os.environ["FLOWBAKE"], "schema"))["$defs"]["output"]["properties"]
        self.check(["bake", "--engine", ""], keys["engine"]["enum"])
        self.check(["bake", "--format", ""], keys["formats"]["items"]["enum"])
        self.check(["bake", "--method", "s"], ["simulate", "slope", "steady"])
        self.check(["bake", "--look", "w"], ["water"])

    def test_files_are_left_to_the_shell(self) -> None:
        for words in (["bake", ""], ["bake", "-o", ""], ["bake", "--size", ""], ["nonsense", ""]):
            self.check(words, [FILES])
