"""The factories, which spaCy loads for every pipeline. Our other code waits until it is needed.

Architectures, readers and the like are entry points in pyproject.toml, which spaCy loads by name.
"""

import json
import pkgutil
from collections.abc import Callable
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from spacy.language import Language
from spacy.tokens.underscore import Underscore
from thinc.api import Model


def _register(
    factory: str, default_model: dict[str, Any], component: str = "component:SenseTagger"
) -> Callable[..., Any]:
    @Language.factory(
        factory,
        assigns=["doc._.senses", "span._.senses", "token._.sense"],
        default_config={
            "model": default_model,
            "threshold": 0.0,
            "top_k": 5,
            "level": "sense",
            "lexicon": None,
            "glossary": None,
            "glossary_only": False,
            "modern": False,
            "multilingual": False,
            "scorer": {"@scorers": "spacy-wsd.Scorer.v1"},
        },
        default_score_weights={"wsd_f": 1.0, "wsd_p": 0.0, "wsd_r": 0.0},
    )
    def make(
        nlp: Language,
        name: str,
        model: Model[Any, Any],
        threshold: float,
        top_k: int | None,
        level: str,
        lexicon: str | None,
        glossary: str | None,
        glossary_only: bool,
        modern: bool,
        multilingual: bool,
        scorer: Callable[..., Any] | None,
    ) -> Any:
        # `spacy package` would otherwise pin this minor version, though later ones open its files.
        stated = nlp.meta.get("requirements", [])
        others = [r for r in stated if not r.startswith("spacy-wsd")]
        if nlp.lang != "en" and lexicon is None and others == stated:  # not a saved pipeline
            pkgutil.resolve_name("spacy_wsd.pipeline.languages:installed_folder")(nlp.lang)
        nlp.meta["requirements"] = [*others, f"spacy-wsd>={version('spacy-wsd')}"]
        return pkgutil.resolve_name(f"spacy_wsd.pipeline.{component}")(
            nlp.vocab,
            model,
            name,
            factory=factory,
            threshold=threshold,
            top_k=top_k,
            level=level,
            lexicon=lexicon,
            glossary=glossary,
            glossary_only=glossary_only,
            modern=modern,
            multilingual=multilingual,
            scorer=scorer,
        )

    return make


make_tagger = _register(
    "wsd_tagger", json.loads(files(__package__).joinpath("bundled/model.json").read_bytes())
)
make_seq2seq = _register(
    "wsd_seq2seq",
    {
        "@architectures": "spacy-wsd.Seq2Seq.v1",
        "tok2vec": {"@architectures": "spacy-wsd.WordVectors.v1"},
        "outputs": {"@misc": "spacy-wsd.Outputs.v1", "output_width": 256, "lex_loss": True},
    },
)
make_tree_crf = _register(
    "wsd_tree_crf", {"@architectures": "spacy-wsd.TreeCrf.v1"}, "explanations:TreeCrfTagger"
)


def register_extensions_on_demand() -> None:
    """Let a program with no tagger read `doc._.senses` from stored Docs.

    spaCy has one table of extensions for all packages, and refuses a name that is taken. So ours
    enter it only when one is asked for that nobody has registered.
    """

    def on_demand(access: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(self: Underscore, name: str, *value: Any) -> Any:
            if name.startswith("sense") and name not in self._extensions:
                from .annotations.extensions import register_extensions

                register_extensions(force=False)
            return access(self, name, *value)

        return wrapper

    for method in ("__getattr__", "__setattr__"):
        setattr(Underscore, method, on_demand(getattr(Underscore, method)))
