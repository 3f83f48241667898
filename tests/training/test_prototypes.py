import torch
from helpers import parse, sense_pipe
from torch.nn.functional import normalize

from spacy_wsd.architectures.tagger.across_languages import shared_synsets
from spacy_wsd.architectures.tagger.evidence import NO_ROW
from spacy_wsd.bridge.model import network_of
from spacy_wsd.inventory.compiler import compile_inventory, tiered_by_counts
from spacy_wsd.training.recipes import prototypes


def test_a_long_text_keeps_its_place_among_the_contexts(bundled, monkeypatch):
    marked = [
        "A [bank|x].",
        "We saw many white [geese|x] as they flew south over us.",
        "A [can|x].",
    ]
    records, tagger = list(map(parse, marked)), sense_pipe(bundled)
    alone = [prototypes.contexts_of(bundled, tagger, [record]) for record in records]
    monkeypatch.setattr(prototypes, "_CHARACTERS_AT_ONCE", 30)
    torch.testing.assert_close(prototypes.contexts_of(bundled, tagger, records), torch.cat(alone))


def test_a_synset_without_examples_is_drawn_toward_its_contexts_too(bundled):
    tagger = sense_pipe(bundled)
    network, inventory = network_of(tagger.warm_up().model), tagger.inventory
    synsets = [
        synset
        for synset in range(0, inventory.n_synsets, 400)
        if network.evidence.rows[inventory.members_of(synset)].max() == NO_ROW
    ]
    lemmas = (inventory.lemmas[inventory.members_of(synset)[0]] for synset in synsets)
    contexts = prototypes.contexts_of(bundled, tagger, (parse(f"[{x}|x]") for x in lemmas))
    own = normalize(network.synsets.table.weight[synsets], dim=1)
    shared = shared_synsets(network, inventory)[synsets]
    assert (contexts * shared).sum(dim=1).mean() > (contexts * own).sum(dim=1).mean() + 0.03


def test_tiers_by_counts_keep_the_order_of_senses(inventory):
    tiered = tiered_by_counts(inventory)
    assert tiered.fingerprint == inventory.fingerprint
    by_counts = compile_inventory("mini:1", by_counts=True)
    expected = [by_counts.sense_tiers[by_counts.sense_ids[key]] for key in inventory.keys]
    assert tiered.sense_tiers.tolist() == expected != inventory.sense_tiers.tolist()
