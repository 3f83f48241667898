"""Running a pipeline over a corpus, and collecting its answers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.wanted import get_targets
from ..corpora.docs import with_given_targets
from ..corpora.keys import Keys
from ..corpora.records import Record
from ..inventory.table import Inventory, is_sense_key
from ..targets.finder import TargetFinder
from ..targets.given import given_targets
from .raw_text import Coverage, SenselessTally


@dataclass
class Answers:
    """Keys by instance id. `groups` lists the ids of each test set and part of speech."""

    gold: Keys = field(default_factory=dict)
    model: Keys = field(default_factory=dict)
    first_sense: Keys = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)
    senseless: SenselessTally = field(default_factory=SenselessTally)


def instance_keys(record: Record, coverage: Coverage) -> Keys:
    found = {item.id: coverage.keys_at(item.ranges) for item in record.instances}
    return {name: keys for name, keys in found.items() if keys}


def collect_answers(
    nlp: Language, finder: TargetFinder, records: Iterable[Record], *, raw_text: bool
) -> Answers:
    """With `raw_text`, the pipeline gets each document as one plain string and nothing else."""
    answers = Answers()
    for number, record in enumerate(records):
        if any(item.id in answers.gold for item in record.instances):
            # Corpora that were converted into one file may use the same ids.
            renamed = [replace(item, id=f"{item.id}#{number}") for item in record.instances]
            record = replace(record, instances=renamed)
        given = with_given_targets(nlp, record)
        answers.first_sense |= dict(_first_senses(finder, given, record))
        coverage = Coverage.of(nlp(record.text if raw_text else given))
        answers.model |= instance_keys(record, coverage)
        if raw_text:
            answers.senseless.add(record, coverage)
        for item in record.instances:
            answers.gold[item.id] = tuple(_label(finder.inventory, key) for key in item.keys)
            # The concatenation of the five test sets has ids like "senseval2.d000.s000.t000".
            parts = item.id.split(".")
            for group in (parts[0] if len(parts) == 4 else None, item.pos):
                if group:
                    answers.groups.setdefault(group, []).append(item.id)
    return answers


def _label(inventory: Inventory, key: str) -> str:
    if is_sense_key(key) or (sense := inventory.sense_ids.get(key)) is None:
        return key
    return inventory.offsets[inventory.sense_synsets[sense]]


def _first_senses(
    finder: TargetFinder, doc: Doc, record: Record
) -> Iterator[tuple[str, tuple[str, ...]]]:
    names = {item.ranges[0][0]: item.id for item in record.instances}
    for target in given_targets(finder, doc, get_targets(doc) or []):
        if name := names.get(doc[target.tokens[0]].idx):
            yield (
                name,
                (_label(finder.inventory, finder.inventory.keys[target.candidates.senses[0]]),),
            )
