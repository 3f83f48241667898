import string

import pytest
import spacy
import torch
import wn
from helpers import DATA, RECORDS, TEXTS
from hypothesis import settings

from spacy_wsd.cli import main
from spacy_wsd.corpora.docs import write_docbin
from spacy_wsd.inventory.compiler import compile_inventory
from spacy_wsd.models.glosses import write_glosses
from spacy_wsd.targets.finder import TargetFinder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def wn_folder(tmp_path_factory):
    """A database that holds only the miniature lexicon, in place of the user's."""
    folder = tmp_path_factory.mktemp("wn")
    wn.config.data_directory = folder
    wn.config.allow_multithreading = True
    wn.add(DATA / "mini-wordnet.xml", progress_handler=None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WN_DATA_DIR", str(folder))
        yield folder


@pytest.fixture(scope="session")
def inventory(wn_folder):
    return compile_inventory("mini:1")


@pytest.fixture(scope="session")
def finder(inventory):
    return TargetFinder(inventory)


@pytest.fixture(scope="session")
def blank():
    return spacy.blank("en")


@pytest.fixture(scope="session")
def bundled():
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd_tagger")
    return nlp


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of an untrained BERT, which spells unfamiliar words letter by letter."""
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = string.ascii_lowercase + string.digits
    words = {word.strip(".").lower() for text in TEXTS for word in text.split()}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "."]
    pieces += sorted({*words, *letters, *(f"##{letter}" for letter in letters)})
    folder = tmp_path_factory.mktemp("bert")
    BertTokenizer({p: i for i, p in enumerate(pieces)}, model_max_length=512).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), intermediate_size=32, **shape)).save_pretrained(
        folder
    )
    return str(folder)


@pytest.fixture(scope="session")
def prepared(tmp_path_factory, inventory, tiny_bert, blank):
    """A folder with everything that training on the miniature lexicon reads."""
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "inventory").write_bytes(inventory.to_bytes())
    write_glosses(inventory, tiny_bert, folder / "glosses")
    write_docbin(blank, RECORDS, folder / "train.spacy")
    return folder


@pytest.fixture(scope="session")
def overrides(prepared, tiny_bert):
    """For each shipped config, the overrides that shrink it to the miniature lexicon."""
    common = {
        "paths.train": str(prepared / "train.spacy"),
        "paths.dev": str(prepared / "train.spacy"),
        "corpora.train.augmented": False,
        "components.wsd_tagger.model.sense_width": 16,
        "training.max_steps": 150,
        "training.eval_frequency": 150,
        "training.dropout": 0.0,
    }
    rate = "training.optimizer.learn_rate"
    return {
        "demo": common,
        "tagger": common
        | {
            "paths.inventory": str(prepared / "inventory"),
            "paths.glosses": str(prepared / "glosses"),
            "components.wsd_tagger.model.tok2vec.name": tiny_bert,
            f"{rate}.initial_rate": 0.02,
            f"{rate}.warmup_steps": 5,
            f"{rate}.total_steps": 150,
        },
        "transformer": common
        | {
            "components.transformer.model.name": tiny_bert,
            f"{rate}.initial_rate": 0.003,
            f"{rate}.warmup_steps": 5,
            f"{rate}.total_steps": 150,
        },
    }


@pytest.fixture
def cli(capsys):
    """Run the command in this process. Returns its exit status, output and messages."""

    def run(*args):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return stop.value.code, *capsys.readouterr()

    return run
