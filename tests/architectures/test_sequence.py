"""What is particular to the BLSTM tagger and the seq2seq model."""

import pytest
import spacy
import torch
from helpers import RECORDS, TEXTS, examples, gold_keys, keys, parse, sense_pipe
from spacy.training.initialize import init_nlp
from spacy.util import load_model_from_config

from spacy_wsd import WsdError
from spacy_wsd.architectures.sequence.features import make_steps
from spacy_wsd.architectures.sequence.recurrent import Attention, BidirectionalLstm, Layout
from spacy_wsd.bridge.model import Batch, network_of
from spacy_wsd.bridge.optimizers import make_adadelta
from spacy_wsd.corpora.docs import with_given_targets


def test_padding_changes_nothing():
    torch.manual_seed(0)
    lstm, attention = BidirectionalLstm(4, 3, 2).eval(), Attention(6)
    attention.weight.data.normal_()
    sentences = [torch.randn(n, 4) for n in (2, 9, 1, 5)]

    def read(some):
        layout = Layout(list(map(len, some)), torch.device("cpu"))
        states = lstm(torch.cat(some), layout)
        return states, attention(states, layout)

    alone = [torch.cat(parts) for parts in zip(*(read([s]) for s in sentences), strict=True)]
    torch.testing.assert_close(list(read(sentences)), alone)


def fit(nlp, records, n_steps):
    optimizer = nlp.create_optimizer()
    optimizer.learn_rate = 0.02
    for _ in range(n_steps):
        nlp.update(examples(nlp, records), sgd=optimizer)


def test_the_decoder_follows_its_own_earlier_labels(load_small):
    """One text has two readings, so only the first word's label can tell the second's."""
    pairs = [("bank%1:17:01::", "turkey%1:05:00::"), ("bank%1:14:00::", "turkey%1:15:00::")]
    records = [parse(f"[bank|{a}] [turkey|{b}]") for a, b in pairs]
    nlp = init_nlp(load_small("seq2seq"))
    fit(nlp, records, 80)
    tagger = sense_pipe(nlp)
    biases = network_of(tagger.model).outputs.sense_biases.weight.data
    for beam_size in (1, 4):
        tagger.model.attrs["blueprint"].beam_size = beam_size
        for first, second in pairs:
            biases[tagger.inventory.sense_ids[first]] += 5
            doc = nlp("bank turkey")
            biases[tagger.inventory.sense_ids[first]] -= 5
            assert [key for _, key in keys(doc)] == [first, second]
            assert doc._.senses[1].score > 0.9


def test_a_beam_finds_what_greedy_decoding_misses(load_small):
    """The likelier first label leads to two sequences, each less likely than the other one."""
    lines = (
        [("1:17:01", "1:05:00")] * 3 + [("1:17:01", "1:15:00")] * 3 + [("1:14:00", "1:05:00")] * 4
    )
    nlp = init_nlp(load_small("seq2seq"))
    fit(nlp, [parse(f"[bank|bank%{a}::] [turkey|turkey%{b}::]") for a, b in lines], 120)
    for beam_size, key in ((1, "bank%1:17:01::"), (4, "bank%1:14:00::")):
        sense_pipe(nlp).model.attrs["blueprint"].beam_size = beam_size
        assert keys(nlp("bank turkey"))[0][1] == key


@pytest.mark.parametrize("name", ["blstm", "seq2seq"])
def test_an_unseen_lemma_gets_its_first_sense(load_small, name):
    nlp = load_model_from_config(load_small(name), auto_fill=True)
    nlp.initialize(lambda: examples(nlp, RECORDS[2:]))
    fit(nlp, RECORDS[2:], 10)
    inventory, doc = sense_pipe(nlp).inventory, nlp.make_doc(TEXTS[1])
    doc._.sense_targets = [{"start": 4, "end": 8, "lemma": "bank", "pos": "NOUN"}]
    assert inventory.sense_ranks[inventory.sense_ids[keys(nlp(doc))[0][1]]] == 0


@pytest.mark.parametrize("name", ["blstm", "seq2seq"])
def test_a_phrase_can_start_at_a_word_that_must_have_a_sense(load_small, name):
    """As at a German noun, which its capital marks."""
    nlp = init_nlp(load_small(name))
    tagger, doc = sense_pipe(nlp), nlp.make_doc("called off")
    word, *others = tagger.finder(doc)
    assert (0, 1) in [target.tokens for target in others]
    targets = [word._replace(optional=False), *others]
    decisions = tagger.model.predict(Batch(tagger.finder, [doc], [targets]))
    assert len(decisions.choices) == len(targets)


def test_unannotated_words_teach_nothing(load_small):
    nlp = init_nlp(load_small("blstm"))
    tagger = sense_pipe(nlp)
    biases = network_of(tagger.model).outputs.sense_biases.weight
    fresh = biases.clone()
    fit(nlp, [parse("The [bank|bank%1:14:00::] of roast turkey.")], 5)
    moved = {tagger.inventory.lemmas[i].lower() for i in (biases != fresh).nonzero()[:, 0]}
    assert moved == {"bank"}


def test_missing_vectors(load_small):
    with pytest.raises(WsdError, match="python -m spacy download en_absent"):
        init_nlp(load_small("blstm", **{"paths.vectors": "en_absent"}))


@pytest.mark.parametrize("factory", ["wsd_seq2seq", "wsd_tree_crf"])
def test_an_untrained_component(factory):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory)
    with pytest.raises(WsdError, match=f"spacy train configs/{factory[4:]}.cfg"):
        nlp("a bank")


def test_adadelta_agrees_with_pytorch():
    ours, theirs = torch.ones(3).numpy(), torch.ones(3, requires_grad=True)
    optimizer, reference = make_adadelta(), torch.optim.Adadelta([theirs], rho=0.95)
    for gradient in torch.tensor([[1.0, -2, 0.1], [3, 1, 0], [1, 1, -1]]):
        theirs.grad = gradient
        reference.step()
        optimizer((0, "W"), ours, gradient.numpy().copy())
    assert ours.tolist() == pytest.approx(theirs.tolist())


def test_the_full_softmax_learns_which_senses_a_word_has(load_small):
    settings = {"objective": "full", "copy_unannotated": True}
    prefix = "components.wsd_tagger.model.outputs."
    nlp = init_nlp(load_small("blstm", **{prefix + k: v for k, v in settings.items()}))
    tagger, doc = sense_pipe(nlp), with_given_targets(nlp, RECORDS[0])
    network = network_of(tagger.model)

    def ranks():
        batch = Batch(tagger.finder, [doc], [tagger.find_targets(doc)])
        (steps,) = make_steps(batch, network.device, copy_unannotated=False)
        vectors = torch.as_tensor(tagger.model.get_ref("tok2vec").predict([doc])[0])
        return network.eval().output_ranks(vectors, steps).tolist()

    # A logit that only a word's own answers get must not lift them above the other outputs.
    network.outputs.kinds.bias.data += 50
    assert min(ranks()) > 0
    fit(nlp, RECORDS, 100)
    assert ranks() == [0, 0, 0]
    assert keys(nlp(doc)) == gold_keys(RECORDS[0])


@pytest.mark.parametrize("name", ["blstm_paper", "seq2seq_paper"])
def test_the_papers_losses_are_means_over_sentences(load_small, name):
    pipe = "wsd_tagger" if name == "blstm_paper" else "wsd_seq2seq"
    losses = []
    for settings in ({}, {f"components.{pipe}.model.outputs.per_sentence": False}):
        nlp = init_nlp(load_small(name, **settings))
        losses.append(nlp.update(examples(nlp, RECORDS[:1]), sgd=False)[pipe])
    assert losses[0] / losses[1] == pytest.approx(len(nlp.make_doc(TEXTS[0])), rel=0.01)
