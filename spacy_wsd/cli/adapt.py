"""`spacy-wsd adapt`."""

from pathlib import Path
from typing import Annotated

import typer

from ..corpora.formats import read_corpus
from ..corpora.written import MODERN
from ..files.messages import say
from ..files.staging import staged
from ..pipeline.loading import change_senses, load_pipeline
from ..training import adapting
from ..views.tables import format_table
from .common import GlossaryOption, LanguageOption, ModelOption, ModernOption, check_new_folder


def adapt(
    corrections: Annotated[
        list[Path], typer.Argument(help="JSONL or TSV from `tag`, with corrected keys.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder.")],
    model: ModelOption = None,
    language: LanguageOption = None,
    glossary: GlossaryOption = None,
    modern: ModernOption = False,
) -> None:
    """Make a pipeline that has learned your corrections, and keeps its other senses."""
    check_new_folder(output)
    records = [record for path in corrections for record in read_corpus(path)]
    has_modern = any(
        key.startswith(MODERN) for r in records for item in r.instances for key in item.keys
    )
    nlp, tagger = load_pipeline(model, language=language)
    change_senses(tagger, None, glossary, False, modern or has_modern)
    trials = adapting.adapt(nlp, tagger, records)
    nlp.meta.pop("performance", None)  # it was another model's
    with staged(output) as partial:
        nlp.to_disk(partial)
    rows = [(name, *map(str, trial)) for name, trial in trials.items()]
    print(format_table([("", "WORDS", "RIGHT BEFORE", "RIGHT AFTER"), *rows]), end="")
    if not all(trial.n_words for trial in trials.values()):
        say("To measure more, give a sense several sentences, or run `spacy-wsd wordnet install`.")
    say(f"Wrote {output}, which has learned from the held-out sentences too.")
