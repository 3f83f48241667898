title: spacy-wsd
description: >
  Train, evaluate and package the sense tagger. Override a variable after the folder, as in
  `spacy project run train . --vars.gpu 0`.

vars:
  # The run's name, and its folder under training/. A changed config needs a new name.
  name: tagger
  config: configs/tagger.cfg
  gpu: -1
  package_name: wsd_tagger
  package_version: 0.1.0
  # Each source is a URL, or the path of a copy that you already have.
  semcor: https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/semcor.zip
  wordnet: https://github.com/omwn/omw-data/releases/download/v2.0/omw-en-2.0.tar.xz
  # A folder with ALL/ and semeval2007/ in it.
  test_sets: https://raw.githubusercontent.com/HSLCY/GlossBERT/64d282d5bae75064fc1a0b35fae8b250538411ec/Evaluation_Datasets

directories: [assets, corpus, training, packages]

# These have no checksums, which a repacked archive would fail and which don't stop a run when
# they do fail. `check-assets` checks what is inside the files.
assets:
  - dest: assets/semcor.zip
    url: ${vars.semcor}
    description: SemCor 3.0 (Miller et al. 1993)
  - dest: assets/omw-en-2.0.tar.xz
    url: ${vars.wordnet}
    description: WordNet 3.0, from the Open Multilingual Wordnet
  - dest: assets/semeval2007.data.xml
    url: ${vars.test_sets}/semeval2007/semeval2007.data.xml
    description: The development set (Raganato, Camacho-Collados and Navigli 2017)
  - dest: assets/semeval2007.gold.key.txt
    url: ${vars.test_sets}/semeval2007/semeval2007.gold.key.txt
  - dest: assets/ALL.data.xml
    url: ${vars.test_sets}/ALL/ALL.data.xml
    description: The five all-words sets of the same framework
  - dest: assets/ALL.gold.key.txt
    url: ${vars.test_sets}/ALL/ALL.gold.key.txt

workflows:
  train: [check-assets, inventory, glosses, corpus, fit, evaluate]

commands:
  - name: check-assets
    help: Check that every asset is there and holds the expected data
    script:
      - python scripts/check_assets.py assets

  - name: inventory
    help: Add WordNet to wn's database, and compile its inventory
    script:
      - python -m spacy_wsd wordnet install omw-en:2.0 --from assets/omw-en-2.0.tar.xz
      - python -m spacy_wsd wordnet compile omw-en:2.0 --output corpus/inventory
    deps: [assets/omw-en-2.0.tar.xz]
    outputs: [corpus/inventory]

  - name: glosses
    help: Embed every synset's gloss
    script:
      - python -m spacy_wsd wordnet embed corpus/inventory --output corpus/glosses.safetensors --gpu-id ${vars.gpu}
    deps: [corpus/inventory]
    outputs: [corpus/glosses.safetensors]

  - name: corpus
    help: Make the training and development corpora
    script:
      - python scripts/make_corpus.py assets corpus
    deps: [assets/semcor.zip, assets/semeval2007.data.xml, assets/semeval2007.gold.key.txt, corpus/inventory]
    outputs: [corpus/train, corpus/dev]

  - name: fit
    help: Train, or go on from the last checkpoint
    script:
      - python -m spacy_wsd train ${vars.config} --output training/${vars.name} --gpu-id ${vars.gpu}

  - name: evaluate
    help: Score the trained pipeline, on given targets and on raw text
    script:
      - python -m spacy_wsd evaluate assets/ALL.data.xml --model training/${vars.name}/model-best --gpu-id ${vars.gpu}
      - python -m spacy_wsd evaluate assets/ALL.data.xml corpus/dev/semcor-held-out.spacy --raw-text --model training/${vars.name}/model-best --gpu-id ${vars.gpu}

  - name: package
    help: Make a wheel of the trained pipeline, under packages/
    script:
      - python scripts/ship.py package training/${vars.name}/model-best packages ${vars.package_name} ${vars.package_version}

  - name: bundle
    help: Make the trained model the one inside spacy_wsd
    script:
      - python scripts/ship.py bundle training/${vars.name}/model-best spacy_wsd/bundled

  - name: demo
    help: Train a small tagger on assets/sample, with nothing to download
    script:
      - python -m spacy_wsd convert assets/sample/train.jsonl --output corpus/demo/train.spacy
      - python -m spacy_wsd convert assets/sample/dev.jsonl --output corpus/demo/dev.spacy
      - python -m spacy_wsd train configs/demo.cfg --output training/demo
      - python -m spacy_wsd evaluate assets/sample/dev.jsonl --model training/demo/model-best
      - python -m spacy_wsd tag --model training/demo/model-best --text "We caught a bass from the muddy bank of the river."
