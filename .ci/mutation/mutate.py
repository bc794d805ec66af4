#!/usr/bin/env python3
"""Makes small wrong changes to lines that the library runs, and counts how many `pmusim review` catches.

Each mutant has NAME.diff and NAME.json in the folder, so a run that was stopped goes on where it was, and
shards can share a folder. A line "NAME: reason" in the folder's file `equivalent` takes a survivor out of
the score, as one that changes no behaviour.
"""

import argparse
import collections
import difflib
import json
import os
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from operators import OPERATORS, mutated

TOP = Path(__file__).resolve().parents[2]
FOLDERS = ("kernel/events/", "arch/x86/events/")
# In the kernel's style, only a function has both of its braces alone in the first column.
FUNCTION = re.compile(r"^[A-Za-z_][^;{}#/]*?\)[^;{}#/]*?^\{\n.*?^\}\n", re.M | re.S)
Lines = dict[str, list[int]]


def write(path: Path, text: str) -> None:
    fresh = path.with_name(f".{path.name}.{os.getpid()}")
    fresh.write_text(text)
    fresh.rename(path)


def results_in(folder: Path) -> dict[str, Any]:
    return {path.stem: json.loads(path.read_text()) for path in sorted(folder.glob("[0-9]*.json"))}


def reasons_in(folder: Path) -> dict[str, str]:
    listed = (folder / "equivalent").read_text() if (folder / "equivalent").exists() else ""
    return {f"{int(number):03}": reason for number, reason in re.findall(r"^(\d+): *(.+)$", listed, re.M)}


def unexplained_survivors(folder: Path) -> set[str]:
    survivors = {name for name, each in results_in(folder).items() if each["verdict"] not in ("broke", "does-not-build")}
    return survivors - reasons_in(folder).keys()


@dataclass(frozen=True)
class Mutation:
    options: argparse.Namespace
    review_options: list[str]

    def pmusim(self, *arguments: object) -> Any:
        done = subprocess.run([self.options.program, *map(str, arguments), "--json"], capture_output=True, text=True, check=False)
        return json.loads(done.stdout.splitlines()[0]) if done.stdout else None

    def lines_left_out_by(self, scenario: Path) -> Lines:
        if re.search(r"^(driver|patch|with-fixes|kernel):", scenario.read_text(), re.M):
            return {}
        result = self.pmusim("explore", scenario, "--schedules", 20, "--jobs", 1) or {}
        files = result.get("coverage", {}).get("files", {})
        return {file: each["not_run"] for file, each in files.items() if file.startswith(FOLDERS)}

    def covered_lines(self, image: Any) -> Lines:
        """Those that one scenario has run and another has not, which leaves out what every boot runs."""
        kept = TOP / "build" / f"covered-{Path(image['image']).parent.name}.json"
        if not kept.exists():
            idle = self.options.folder / "idle.yaml"
            write(idle, "{cpu: skylake-x, steps: [{nmi: other}]}")
            with ThreadPoolExecutor(self.options.jobs) as pool:
                runs = [each for each in pool.map(self.lines_left_out_by, [idle, *(TOP / "scenarios").rglob("*.yaml")]) if each]
            left_out = {file: [set(run[file]) for run in runs] for file in runs[0]}
            write(kept, json.dumps({file: sorted(sets[0].union(*sets) - sets[0].intersection(*sets)) for file, sets in left_out.items()}))
        lines: Lines = json.loads(kept.read_text())
        return lines

    def draw(self, number: int, texts: dict[str, str], lines: Lines) -> tuple[str, str]:
        """The name and diff of a mutant, which depend on nothing but its number, the options and the kernel."""
        turn, kind = divmod(number - 1, len(OPERATORS))
        operator = OPERATORS[kind]
        split = {file: text.splitlines() for file, text in texts.items()}
        places = [(file, line) for file in sorted(lines) for line in lines[file] if re.search(operator.line, split[file][line - 1])]
        random.Random(f"{self.options.seed} {operator.name}").shuffle(places)
        # Each turn has lines of its own, so that no mutant is drawn twice.
        turns = -(-self.options.mutants // len(OPERATORS))
        for file, line in places[turn::turns] + places[::-1]:
            text = texts[file]
            offset = sum(len(each) + 1 for each in split[file][: line - 1])
            function = next((each for each in FUNCTION.finditer(text) if each.start() <= offset < each.end()), None)
            new = function and mutated(function[0], line - text.count("\n", 0, function.start()), operator)
            if function and new:
                after = text[: function.start()] + new + text[function.end() :]
                diff = difflib.unified_diff(text.splitlines(True), after.splitlines(True), f"a/{file}", f"b/{file}")
                return f"{operator.name} {file}:{line}", "".join(diff)
        raise RuntimeError(f"no line takes a mutant of the kind {operator.name}; does spatch have Python?")

    def judge(self, number: int, texts: dict[str, str], lines: Lines) -> None:
        diff, result = (self.options.folder / f"{number:03}.{kind}" for kind in ("diff", "json"))
        if result.exists() and not (self.options.again and result.stem in unexplained_survivors(self.options.folder)):
            return
        place, text = self.draw(number, texts, lines)
        write(diff, text)
        review = self.pmusim("review", diff, "--fail-fast", "--jobs", 1, "--out", self.options.folder / "failures", *self.review_options)
        if review is None:
            raise RuntimeError(f"`pmusim review {diff}` gave no verdict")
        checks = sorted({each["check"] for each in review["broke"]})
        write(result, json.dumps({"place": place, "verdict": review["verdict"], "checks": checks}))
        print(f"{number:03} {review['verdict']:14} {place} {' '.join(checks)}", flush=True)

    def run(self) -> None:
        image = self.pmusim("driver", "build")
        lines = self.covered_lines(image)
        texts = {file: Path(image["sources"], file).read_text() for file in lines}
        shard, shards = map(int, self.options.shard.split("/"))
        numbers = range(shard, self.options.mutants + 1, shards)
        with ThreadPoolExecutor(self.options.jobs) as pool:
            list(pool.map(lambda number: self.judge(number, texts, lines), numbers))


def summarise(folder: Path) -> None:
    results, reasons = results_in(folder), reasons_in(folder)
    built = {name: each for name, each in results.items() if each["verdict"] != "does-not-build"}
    survivors = {name: each for name, each in built.items() if each["verdict"] != "broke"}
    for name, each in survivors.items():
        print(f"{name} {each['place']}: {reasons.get(name, 'survived')}")
    checks = collections.Counter(check for each in built.values() for check in each["checks"])
    print("Caught by " + ", ".join(f"{check} {count}" for check, count in checks.most_common()))
    caught = len(built) - len(survivors)
    for total, what in ((len(built), "that build"), (len(built) - len(reasons.keys() & survivors), "not called equivalent")):
        print(f"{caught} of {total} {what} ({caught / max(total, 1):.0%})")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False, epilog="Other options go to `pmusim review`.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mutants", type=int, default=150)
    parser.add_argument("--shard", default="1/1", help="K/N: judge the Kth of N shares")
    parser.add_argument("--scenarios", default="1500", help="how many each review invents")
    parser.add_argument("--again", action="store_true", help="review the survivors again that are not called equivalent")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--folder", type=Path, help="by default build/mutants-SEED")
    parser.add_argument("--program", default=str(TOP / "build/pmusim"))
    options, rest = parser.parse_known_args()
    shard = re.fullmatch(r"(\d+)/(\d+)", options.shard)
    if not shard or not 1 <= int(shard[1]) <= int(shard[2]):
        parser.error("--shard takes K/N, with K from 1 to N")
    options.folder = options.folder or TOP / f"build/mutants-{options.seed}"
    options.folder.mkdir(parents=True, exist_ok=True)
    Mutation(options, ["--scenarios", options.scenarios, *rest]).run()
    summarise(options.folder)
    return 0


if __name__ == "__main__":
    sys.exit(main())
