"""What spaCy's entry points load. Importing this module registers everything."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from ..corpora import reader  # noqa: F401
from ..errors import WsdError
from ..evaluation import raw_text  # noqa: F401
from ..inventory import Inventory
from ..inventory.compiler import compile_inventory
from ..models import encoders, sequence, tagger, vectors  # noqa: F401
from ..models.bridge import SenseModel
from ..models.crf import architectures  # noqa: F401
from .bundled import MODEL_CONFIG, load_bundled
from .component import SenseTagger
from .explanations import TreeCrfTagger
from .storage import Senses

_SEQ2SEQ_CONFIG = {
    "@architectures": "spacy-wsd.Seq2Seq.v1",
    "tok2vec": {"@architectures": "spacy-wsd.WordVectors.v1"},
    "outputs": {"@misc": "spacy-wsd.Outputs.v1", "output_width": 256, "lex_loss": True},
}


def _register(
    factory: str,
    default_model: dict[str, Any],
    load_default: Callable[[SenseModel], Senses] | None = None,
    component: type[SenseTagger] = SenseTagger,
) -> Callable[..., SenseTagger]:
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
        multilingual: bool,
        scorer: Callable[..., Any] | None,
    ) -> SenseTagger:
        return component(
            nlp.vocab,
            model,
            name,
            load_default=load_default or partial(_refuse_untrained, factory),
            threshold=threshold,
            top_k=top_k,
            level=level,
            lexicon=lexicon,
            glossary=glossary,
            glossary_only=glossary_only,
            multilingual=multilingual,
            scorer=scorer,
        )

    return make


def _refuse_untrained(factory: str, model: SenseModel) -> Senses:
    raise WsdError(
        f"{factory} has no bundled weights, and this one is not trained. Train it with "
        f"`spacy train configs/{factory.removeprefix('wsd_')}.cfg --paths.train TRAIN.spacy "
        "--paths.dev DEV.spacy --output FOLDER`, and load FOLDER/model-best."
    )


make_tagger = _register("wsd_tagger", MODEL_CONFIG, load_bundled)
make_seq2seq = _register("wsd_seq2seq", _SEQ2SEQ_CONFIG)
make_tree_crf = _register(
    "wsd_tree_crf", {"@architectures": "spacy-wsd.TreeCrf.v1"}, component=TreeCrfTagger
)


@registry.misc("spacy-wsd.InventoryFile.v1")
def read_inventory(path: Path) -> Callable[[], Inventory]:
    """An inventory that `spacy-wsd wordnet compile` wrote."""
    return partial(Inventory.from_disk, Path(path))


@registry.misc("spacy-wsd.LexiconInventory.v1")
def read_lexicon(lexicon: str, by_counts: bool = False) -> Callable[[], Inventory]:
    """The inventory of an installed `wn` lexicon, compiled on the spot."""
    return partial(compile_inventory, lexicon, by_counts=by_counts)
