import gc
import json
import shutil
import socket
import string
import threading

import numpy as np
import psutil
import pytest
import spacy
import torch
import uvicorn
import wn
from helpers import DATA, RECORDS, ROOT, TEXTS, add_lexicon
from hypothesis import settings
from spacy.util import load_config

from spacy_wsd.architectures.tagger.glosses import write_glosses
from spacy_wsd.cli import main
from spacy_wsd.corpora.docs import write_docbin
from spacy_wsd.inventory.compiler import compile_inventory
from spacy_wsd.pipeline.loading import load_pipeline
from spacy_wsd.service.app import create_app
from spacy_wsd.targets.finder import TargetFinder

gc.set_threshold(100_000)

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
def italian(wn_folder):
    words = [("banca", 1, ""), ("riva", 2, ""), ("oca", 3, ""), ("papà", 4, ""), ("cosa", 5, "")]
    words += [("banco", 1, ""), ("banco", 2, "")]
    ilis = {1: ("i3", ""), 2: ("i2", ""), 3: ("i10", ""), 4: ("i12", ""), 5: ("", "")}
    add_lexicon("mini-it", "it", words, ilis)
    return "mini-it:1"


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
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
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
def tiny_vectors(tmp_path_factory):
    """The folder of a pipeline with random vectors for the training set's words."""
    nlp, random = spacy.blank("en"), np.random.default_rng(0)
    for word in sorted({token.lower_ for doc in nlp.pipe(TEXTS) for token in doc}):
        nlp.vocab.set_vector(word, random.normal(size=16).astype("float32"))
    folder = tmp_path_factory.mktemp("vectors")
    nlp.to_disk(folder)
    return str(folder)


@pytest.fixture(scope="session")
def overrides(prepared, tiny_bert, tiny_vectors):
    """For each shipped config, the overrides that shrink it to the miniature lexicon."""
    common = {
        "paths.train": str(prepared / "train.spacy"),
        "paths.dev": str(prepared / "train.spacy"),
        "training.max_steps": 150,
        "training.eval_frequency": 150,
        "training.dropout": 0.0,
    }

    def rate(initial):
        settings = {"initial_rate": initial, "warmup_steps": 5}
        return {f"training.optimizer.learn_rate.{k}": v for k, v in settings.items()}

    def model(name, /, **settings):
        return {f"components.{name}.model.{k.replace('__', '.')}": v for k, v in settings.items()}

    tagger = common | {"corpora.train.augmented": False} | model("wsd_tagger", sense_width=16)
    glossed = tagger | rate(0.02) | model("wsd_tagger", tok2vec__name=tiny_bert)
    glossed |= {"paths.inventory": str(prepared / "inventory")}
    glossed |= {"paths.glosses": str(prepared / "glosses")}
    vectors = common | {"paths.vectors": tiny_vectors}
    paper = vectors | {"training.max_epochs": 0}
    small = {"width": 16, "outputs__output_width": 16, "outputs__pos_loss": True}
    return {
        "demo": tagger,
        "tagger": glossed,
        "multilingual": {k: v for k, v in glossed.items() if k != "paths.glosses"}
        | model("wsd_tagger", tok2vec__frozen_layers=1),
        "accurate": glossed
        | model("wsd_tagger", tuned_glosses=4, tok2vec__frozen_layers=1)
        | {"initialize.components.wsd_tagger.prepare.gloss_rate": 0.002},
        "transformer": tagger | rate(0.003) | model("transformer", name=tiny_bert),
        "blstm": vectors | rate(0.02) | model("wsd_tagger", **small),
        "seq2seq": vectors | rate(0.02) | model("wsd_seq2seq", **small),
        "blstm_paper": paper | model("wsd_tagger", width=32),
        "seq2seq_paper": paper | model("wsd_seq2seq", width=32, depth=1, decoder_depth=1),
        "tree_crf": common
        | rate(0.1)
        | model("wsd_tree_crf", vertex_bits=16, edge_bits=14, l2=0.1),
        "neural_tree_crf": common | rate(0.02) | model("wsd_tree_crf", tagger_rate_factor=1.0),
    }


@pytest.fixture(scope="session")
def load_small(overrides, tiny_bert):
    """Load a shipped config, shrunk, with the miniature lexicon and the toy parser."""

    def load(name, **more):
        path, _, variant = name.partition("+")
        config = load_config(ROOT / "configs" / f"{path}.cfg", overrides[path] | more)
        components, pipe = config["components"], config["nlp"]["pipeline"][-1]
        inventory = {"@misc": "spacy-wsd.LexiconInventory.v1", "lexicon": "mini:1"}
        settings = config["initialize"]["components"].setdefault(pipe, {})
        settings["inventory"] = settings.get("inventory") or inventory
        if "parser" in components and variant != "en_core_web_sm":
            components = {"parser": {"factory": "toy_parser"}, pipe: components[pipe]}
            config["components"] = components
            config["nlp"]["pipeline"] = ["parser", pipe]
            config["training"] |= {"frozen_components": ["parser"], "score_weights": {}}
        if path == "multilingual":
            components[pipe]["model"]["synsets"] = None
        if path == "neural_tree_crf":
            encoder = {"@architectures": "spacy-wsd.PieceEncoder.v1", "name": tiny_bert}
            components[pipe]["model"] |= {"tok2vec": encoder, "start_from": None, "sense_width": 16}
        if variant == "transformer":
            other = load("transformer")["components"]
            components["transformer"] = other["transformer"]
            components[pipe]["model"]["tok2vec"] = other["wsd_tagger"]["model"]["tok2vec"]
            config["nlp"]["pipeline"].insert(-1, "transformer")
        return config

    return load


@pytest.fixture
def cli(capsys):
    """Run the command in this process. Returns its exit status, output and messages."""

    def run(*args):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def keep_the_bundled_inventory(bundled):
    """Other components share it while it lives, and the collector need not scan it again."""
    bundled("A first sentence loads the weights.")
    gc.freeze()
    # A command freezes its pipeline until its process ends, and here all share one process.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gc, "freeze", lambda: None)
        patch.setattr(gc, "unfreeze", lambda: None)
        yield


@pytest.fixture(autouse=True)
def free_pipelines():
    """They hold cycles, and too few objects for their size to wake the collector."""
    before = psutil.Process().memory_info().rss
    yield
    if psutil.Process().memory_info().rss > before + 50e6:
        gc.collect()


@pytest.fixture
def tag(cli):
    def run(*args):
        status, output, messages = cli("tag", *args, "--format", "jsonl")
        return status, list(map(json.loads, output.splitlines())), messages

    return run


@pytest.fixture
def browser():
    from playwright.sync_api import sync_playwright

    quiet = "quic background-networking component-update sync gpu".split()
    with sync_playwright() as playwright:
        flags = [f"--disable-{name}" for name in quiet]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture(scope="session")
def address():
    """That of a service on this machine's loopback, in a thread."""
    app = create_app(lambda: load_pipeline(None), origins=["https://reader.example"])
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()
