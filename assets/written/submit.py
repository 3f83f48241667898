"""Turn drafts into corpus files: put keys for sense numbers, make shares add up, and commit.

Usage: python assets/written/submit.py common-013 common-014
"""

import fcntl
import json
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

CORPUS = Path(__file__).parent
SHEETS = CORPUS.parent / "sheets"
DRAFTS = CORPUS.parent / "drafts"
ENTRY = re.compile(r"@ (\S+) (NOUN|VERB|ADJ|ADV)(?: ([\d.]+))?")
SENSE = re.compile(r"(\d+|new)\*? ([\d.]+) ([a-zA-Z]{1,2})(?: = (.+))?")


@dataclass
class Sense:
    share: float
    group: str
    definition: str | None
    examples: list[str] = field(default_factory=list)


@dataclass
class Entry:
    share: float = 0
    senses: dict[str, Sense] = field(default_factory=dict)
    literal: list[str] = field(default_factory=list)


def percentages(shares: list[float]) -> list[int]:
    """Whole numbers in the same proportions that add up to 100."""
    total = sum(shares)
    exact = [100 * share / total if total else 100 / len(shares) for share in shares]
    whole = [int(share) for share in exact]
    for i in sorted(range(len(exact)), key=lambda i: whole[i] - exact[i])[: 100 - sum(whole)]:
        whole[i] += 1
    return whole


def read_draft(path: Path, keys: dict[str, list[str]], entries: dict[str, Entry]) -> None:
    name, examples = "", []
    for line in map(str.strip, path.read_text("utf8").splitlines()):
        if match := ENTRY.fullmatch(line):
            name, examples = f"{match[1].lower()} {match[2]}", []
            entries[name].share = float(match[3] or 100)
        elif match := SENSE.fullmatch(line):
            sense = Sense(float(match[2]), match[3].lower(), match[4])
            senses, examples = entries[name].senses, sense.examples
            if match[1] == "new" and sense.definition:
                count = sum(other.definition is not None for other in senses.values())
                senses[f"modern-{name.lower().replace(' ', '-')}-{count + 1}"] = sense
            elif match[1] != "new" and 0 < int(match[1]) <= len(keys.get(name, [])):
                sense.definition = None
                senses[keys[name][int(match[1]) - 1]] = sense
            else:
                print(f"{path.name}: {name} has no such sense, so it is left out: {line}")
        elif line == "literal":
            examples = entries[name].literal
        elif "[" in line:
            examples.append(line)


def write_lemma(entries: dict[str, Entry]) -> str:
    lines = []
    shares = percentages([entry.share for entry in entries.values()])
    for (name, entry), entry_share in zip(entries.items(), shares, strict=True):
        lines.append(f"@ {name} {entry_share}")
        within = percentages([sense.share for sense in entry.senses.values()])
        for (key, sense), share in zip(entry.senses.items(), within, strict=True):
            definition = f" = {sense.definition}" if sense.definition else ""
            lines += [f"{key} {share} {sense.group}{definition}", *sense.examples]
        lines += ["literal", *entry.literal, ""] if entry.literal else [""]
    return "\n".join(lines)


def file_entries(names: list[str]) -> list[Path]:
    plan = json.loads((SHEETS / "plan.json").read_text("utf8"))
    keys = {entry: found for name in names for entry, found in plan.get(name, {}).items()}
    entries: dict[str, Entry] = defaultdict(Entry)
    sheet_of = {}
    for name in names:
        read_draft(DRAFTS / f"{name}.txt", keys, entries)
        if name not in plan:  # Words that WordNet lacks have no sheet.
            sheet_of = {entry.split()[0]: name for entry in entries} | sheet_of
    sheet_of |= {entry.split()[0]: name for name in names for entry in plan.get(name, {})}
    lemmas: dict[str, dict[str, Entry]] = defaultdict(dict)
    for name, entry in entries.items():
        if entry.senses:
            lemmas[name.split()[0]][name] = entry
    paths = [CORPUS / f"{name.replace('-', '/')}.txt" for name in names]
    for name, path in zip(names, paths, strict=True):
        own = [write_lemma(found) for lemma, found in lemmas.items() if sheet_of.get(lemma) == name]
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join(own), "utf8")
    for name, wanted in keys.items():
        senses = entries[name].senses
        if missing := [n for n, k in enumerate(wanted, 1) if k not in senses]:
            print(f"missing: {name} {missing}")
    return paths


def file_twice(name: str) -> Path:
    keys, lemma, lines = json.loads((SHEETS / f"{name}.json").read_text("utf8")), "", ["@ twice"]
    for line in map(str.strip, (DRAFTS / f"{name}.txt").read_text("utf8").splitlines()):
        if line.startswith("@ "):
            lemma = line.split()[1]
        elif line:
            for number, key in enumerate(keys.get(lemma, ()), 1):
                line = line.replace(f"|{number}]", f"|{key}]")
            lines.append(line)
    path = CORPUS / "hard" / f"{name}.txt"
    path.write_text("\n".join(lines) + "\n", "utf8")
    return path


def main(names: list[str]) -> None:
    paths = list(map(file_twice, names)) if names[0].startswith("twice") else file_entries(names)
    with (DRAFTS / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        message = f"Write examples: {', '.join(names)}"
        subprocess.run(["git", "add", *paths], check=True)
        subprocess.run(["git", "commit", "-qm", message, "--", *paths], check=True)
    print("committed")


if __name__ == "__main__":
    main(sys.argv[1:])
