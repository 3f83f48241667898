"""Loading a pipeline with a sense tagger, and making one for another lexicon."""

import sys
from pathlib import Path
from typing import cast

import spacy
import torch
from spacy.language import Language
from spacy.vocab import Vocab

from ..encoders.vectors import load_vectors
from ..errors import WsdError
from ..files.messages import say
from ..files.staging import staged
from .component import SenseTagger
from .languages import installed_folder
from .lexicons import language_of


def use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except ValueError as error:
            raise WsdError(
                f"{error}. A GPU needs CUDA's torch and this package's `gpu` extra."
            ) from error
        # cuDNN compiles its attention for each shape of batch, and ours hardly repeat.
        torch.backends.cuda.enable_cudnn_sdp(False)


def load_pipeline(
    model: str | None, gpu_id: int = -1, language: str | None = None
) -> tuple[Language, SenseTagger]:
    use_gpu(gpu_id)
    if model is None and language and language != "en":
        installed_folder(language)
    try:
        nlp = spacy.blank(language or "en") if model is None else spacy.load(model)
    except WsdError:
        raise
    except (OSError, ValueError) as error:
        raise WsdError(
            f"Can't load '{model}'. Give an installed pipeline, or a complete folder with a "
            f"config.cfg, such as training/NAME/model-best. spaCy says: {error}"
        ) from error
    if language not in (None, nlp.lang):
        raise WsdError(f"The language of {model} is '{nlp.lang}'. Leave out --model or --language.")
    taggers = [component for _, component in nlp.pipeline if isinstance(component, SenseTagger)]
    if not taggers:
        taggers = [cast(SenseTagger, nlp.add_pipe("wsd_tagger"))]
        if model is not None:
            say(f"{model} has no sense tagger, so the bundled one runs after it.")
    if not {"parser", "ner"} & {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}:
        nlp.max_length = sys.maxsize  # the limit guards only those two components' memory
    return nlp, taggers[-1]


def change_senses(
    tagger: SenseTagger,
    lexicon: str | None,
    glossary: Path | None,
    glossary_only: bool,
    modern: bool = False,
) -> None:
    if glossary_only and glossary is None:
        raise WsdError("--glossary-only needs --glossary.")
    if lexicon:
        tagger.use_lexicon(lexicon)
    if modern:
        tagger.add_modern()
    if glossary:
        tagger.add_glossary(glossary, alone=glossary_only)


def build_pipeline(
    output: Path,
    model: str | None,
    lexicon: str | None,
    glossary: Path | None = None,
    glossary_only: bool = False,
    modern: bool = False,
    *,
    vectors: str | None = None,
) -> SenseTagger:
    """`vectors` replace the model's word vectors, and must lie in the same space."""
    language = language_of(lexicon) if lexicon else None
    nlp, tagger = load_pipeline(model)
    if vectors:
        _replace_vectors(nlp, vectors)
    if lexicon and language and language != nlp.lang:
        nlp, tagger = _in_language(nlp, tagger, language, lexicon)
    change_senses(tagger, lexicon, glossary, glossary_only, modern)
    tagger.compact()
    with staged(output) as partial:
        nlp.to_disk(partial)
    return tagger


def _replace_vectors(nlp: Language, name: str) -> None:
    vocab = load_vectors(name)
    if vocab.vectors_length != nlp.vocab.vectors_length:
        raise WsdError(
            f"The vectors of {name} are {vocab.vectors_length} wide, and the model's are "
            f"{nlp.vocab.vectors_length}. Align them with those that it was trained on."
        )
    _take_vectors(nlp, vocab)


def _take_vectors(nlp: Language, vocab: Vocab) -> None:
    for string in vocab.strings:
        nlp.vocab.strings.add(string)
    nlp.vocab.vectors = vocab.vectors


def _in_language(
    source: Language, tagger: SenseTagger, language: str, lexicon: str
) -> tuple[Language, SenseTagger]:
    """The same components and vectors behind another language's tokenizer."""
    try:
        nlp = spacy.blank(language)
    except ImportError as error:
        raise WsdError(f"spaCy can't tokenize the language '{language}': {error}") from error
    _take_vectors(nlp, source.vocab)
    for name, component in source.pipeline:
        config = dict(source.config.interpolate()["components"][name])
        config |= {"lexicon": lexicon} if component is tagger else {}
        copy = nlp.add_pipe(config.pop("factory"), name, config=config)
        if hasattr(component, "to_bytes"):
            copy.from_bytes(component.to_bytes(exclude=["vocab"]))  # type: ignore[attr-defined]
    return nlp, cast(SenseTagger, nlp.get_pipe(tagger.name))
