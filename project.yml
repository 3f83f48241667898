title: spacy-wsd
description: >
  Train, evaluate and package the sense taggers, and rebuild the papers' tables. Override a
  variable after the folder, as in `spacy project run train . --vars.gpu 0`.

vars:
  # The run's name, and its folder under training/. A changed config needs a new name.
  name: tagger
  config: configs/tagger.cfg
  gpu: -1
  # Processes that turn text into tensors, for the teacher and the student.
  n_process: 2
  package_name: wsd_tagger
  package_version: 0.1.0
  # For the multilingual BLSTM: any pipeline folder whose word vectors the languages share.
  vectors: corpus/multilingual-vectors
  german: odenet:1.4
  # Each source is a URL, or the path of a copy that you already have.
  semcor: https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/semcor.zip
  wordnet: https://github.com/omwn/omw-data/releases/download/v2.0/omw-en-2.0.tar.xz
  # These are folders. test_sets has ALL/ and semeval2007/ in it.
  test_sets: https://raw.githubusercontent.com/HSLCY/GlossBERT/64d282d5bae75064fc1a0b35fae8b250538411ec/Evaluation_Datasets
  coarse: https://raw.githubusercontent.com/alvations/pywsd/7337f11818af689b3ce0d4d46b64c99f2d9dc9b4/pywsd/data/semeval2007_coarse_grain_wsd
  hard: https://raw.githubusercontent.com/SapienzaNLP/wsd-hard-benchmark/74ff055519b3c426330df9974a6603a0e638a3db
  glosstag: http://wordnetcode.princeton.edu/glosstag-files/WordNet-3.0-glosstag.tar.bz2
  masc: https://github.com/google-research-datasets/word_sense_disambigation_corpora/archive/894bf257296d1994df55c17fde0b09192644c74f.tar.gz
  streusle: https://raw.githubusercontent.com/nert-nlp/streusle/9eb4fa91fce7edc28dcfb3761a81dbbd473de9a9
  nltk: https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora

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
  - dest: assets/eng-coarse-all-words.xml
    url: ${vars.coarse}/eng-coarse-all-words.xml
    description: SemEval-2007 task 7 (Navigli, Litkowski and Hargraves 2007)
  - dest: assets/dataset21.test.key
    url: ${vars.coarse}/dataset21.test.key
  # `spacy project assets --extra` also fetches these.
  - dest: assets/ALLamended.data.xml
    url: ${vars.hard}/wsd_hard_benchmark/ALLamended/ALLamended.data.xml
    description: ALL with corrected labels (Maru et al. 2022, CC BY-NC 4.0), for evaluation only
    extra: true
  - dest: assets/ALLamended.gold.key.txt
    url: ${vars.hard}/wsd_hard_benchmark/ALLamended/ALLamended.gold.key.txt
    extra: true
  - dest: assets/S10amended.data.xml
    url: ${vars.hard}/wsd_hard_benchmark/S10amended/S10amended.data.xml
    description: SemEval-2010 with corrected labels (Maru et al. 2022, CC BY-NC 4.0), for development only
    extra: true
  - dest: assets/S10amended.gold.key.txt
    url: ${vars.hard}/wsd_hard_benchmark/S10amended/S10amended.gold.key.txt
    extra: true
  - dest: assets/masc.tar.gz
    url: ${vars.masc}
    description: MASC's texts, as Yuan et al. (2016) released them, for our development set
    extra: true
  - dest: assets/streusle.ud_dev.conllulex
    url: ${vars.streusle}/dev/streusle.ud_dev.conllulex
    description: STREUSLE 4.7.1 (Schneider et al., CC BY-SA 4.0), for evaluation only
    extra: true
  - dest: assets/streusle.ud_test.conllulex
    url: ${vars.streusle}/test/streusle.ud_test.conllulex
    extra: true
  - dest: assets/glosstag.tar.bz2
    url: ${vars.glosstag}
    description: The Princeton WordNet Gloss Corpus
    extra: true
  - dest: assets/framenet_v17.zip
    url: ${vars.nltk}/framenet_v17.zip
    description: Unlabelled text for distillation, as are the next three
    extra: true
  - dest: assets/masc_tagged.zip
    url: ${vars.nltk}/masc_tagged.zip
    extra: true
  - dest: assets/state_union.zip
    url: ${vars.nltk}/state_union.zip
    extra: true
  - dest: assets/gutenberg.zip
    url: ${vars.nltk}/gutenberg.zip
    extra: true

workflows:
  train: [check-assets, inventory, glosses, corpus, fit, evaluate]
  raganato: [check-assets, inventory, corpus, coarse, raganato-tables]
  hatori: [check-assets, inventory, corpus, brown, sample, hatori-tables]
  accurate: [check-assets, inventory, glosses, corpus, tagged-glosses, development, teacher, teacher-wheel]
  distill: [check-assets, inventory, glosses, corpus, tagged-glosses, development, teacher, unlabelled, student]
  release: [check-assets, inventory, glosses, corpus, tagged-glosses, development, teacher, unlabelled, student, bundle-student, facts, multilingual-student, bundle-languages]
  multilingual: [check-assets, inventory, corpus, lexicons, by-counts, sample, multilingual-fit, languages]
  multilingual-blstm: [check-assets, inventory, corpus, lexicons, word-vectors, blstm-languages]
  bilingual: [check-assets, inventory, corpus, lexicons, aligned-vectors, bilingual-languages]

commands:
  - name: check-assets
    help: Check that every asset is there and holds the expected data
    script:
      - python -m spacy_wsd.workflow check_assets assets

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
      - python -m spacy_wsd.workflow make_corpus assets corpus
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
      - python -m spacy_wsd.workflow release ${vars.package_name} training/${vars.name}/model-best packages --version ${vars.package_version} --gpu-id ${vars.gpu}

  - name: bundle
    help: Add a definition encoder to the trained model, calibrate it, and put it inside spacy_wsd
    script:
      - python -m spacy_wsd.workflow release bundled training/${vars.name}/model-best spacy_wsd/bundled --gpu-id ${vars.gpu}

  - name: demo
    help: Train a small tagger on assets/sample, with nothing to download
    script:
      - python -m spacy_wsd convert assets/sample/train.jsonl --output corpus/demo/train.spacy
      - python -m spacy_wsd convert assets/sample/dev.jsonl --output corpus/demo/dev.spacy
      - python -m spacy_wsd train configs/demo.cfg --output training/demo
      - python -m spacy_wsd evaluate assets/sample/dev.jsonl --model training/demo/model-best
      - python -m spacy_wsd tag --model training/demo/model-best --text "We caught a bass from the muddy bank of the river."

  - name: coarse
    help: Rewrite the coarse-grained test set in the unified format
    script:
      - python -m spacy_wsd.workflow make_coarse assets corpus
    deps: [assets/eng-coarse-all-words.xml, assets/dataset21.test.key]
    outputs: [corpus/coarse.data.xml, corpus/coarse.gold.key.txt]

  - name: raganato-tables
    help: Train the rows of Raganato et al. that are not done yet, and print Tables 1 and 2
    script:
      - python benchmarks/raganato.py run --gpu-id ${vars.gpu}
      - python benchmarks/raganato.py rescore training/raganato/results

  - name: brown
    help: Split SemCor into Brown-1, Brown-2 and a development set
    script:
      - python -m spacy_wsd.workflow make_brown assets corpus/brown
    deps: [assets/semcor.zip]
    outputs: [corpus/brown]

  - name: hatori-tables
    help: Train the models of Hatori et al. that are not done yet, and print Tables 2 and 3
    script:
      - python benchmarks/hatori.py run --gpu-id ${vars.gpu}
      - python benchmarks/hatori.py rescore training/hatori/results

  - name: tagged-glosses
    help: Extend the training corpus by the tagged definitions of WordNet's verbs and adverbs
    script:
      - python -m spacy_wsd.workflow make_tagged_glosses assets corpus/train corpus/extended
    deps: [corpus/train]
    outputs: [corpus/extended]

  - name: development
    help: Make the development sets that a release is fitted to and scored on
    script:
      - python -m spacy_wsd.workflow make_development assets corpus/release-dev
    deps: [assets/S10amended.data.xml, assets/masc.tar.gz, assets/written/masc-dev.tsv]
    outputs: [corpus/release-dev]

  - name: teacher
    help: Train the model of configs/accurate.cfg, on the written corpus too, and score it
    script:
      - python -m spacy_wsd.workflow teach configs/accurate.cfg assets/written corpus/release-dev training/accurate/model-best --n-process ${vars.n_process} --gpu-id ${vars.gpu}
      - python -m spacy_wsd evaluate assets/ALL.data.xml --model training/accurate/model-best --gpu-id ${vars.gpu}

  - name: teacher-wheel
    help: Make a wheel of the teacher, under packages/
    script:
      - python -m spacy_wsd.workflow release wsd_accurate training/accurate/model-best packages --dev corpus/release-dev --version ${vars.package_version} --gpu-id ${vars.gpu}

  - name: unlabelled
    help: Gather unlabelled text that shares nothing with the test and development sets
    script:
      - python -m spacy_wsd.workflow make_unlabelled assets corpus/release-dev corpus/unlabelled
    deps: [assets/framenet_v17.zip, assets/masc_tagged.zip, assets/state_union.zip, assets/gutenberg.zip, assets/written, corpus/release-dev]
    outputs: [corpus/unlabelled]

  - name: student
    help: Distil the teacher into a model of the bundled one's size
    script:
      - python -m spacy_wsd distill training/accurate/model-best corpus/extended corpus/unlabelled --dev corpus/release-dev --output training/student --steps 4300 --batch-words 20000 --learn-rate 0.0005 --n-process ${vars.n_process} --gpu-id ${vars.gpu}

  - name: bundle-student
    help: Add a definition encoder and prototypes, and put the student inside spacy_wsd unless it is worse
    script:
      - python -m spacy_wsd.workflow release bundled training/student/model-best spacy_wsd/bundled --dev corpus/release-dev --written assets/written --teacher training/accurate/model-best --steps 1200 --batch-size 1024 --gpu-id ${vars.gpu}

  - name: facts
    help: Compile the corpus's meanings, shares and modern glossary into spacy_wsd
    script:
      - python -m spacy_wsd.workflow make_facts assets/written spacy_wsd/bundled

  - name: multilingual-student
    help: Distil the bundled model into multilingual MiniLM, on English text
    script:
      - python -m spacy_wsd.workflow make_sample assets/written corpus/train/semcor.spacy corpus/large-sample --size 85000
      - python -m spacy_wsd distill bundled corpus/large-sample corpus/unlabelled/masc.txt corpus/unlabelled/speeches.txt --dev corpus/release-dev --output training/multilingual-student --multilingual --encoder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 --frozen-layers 8 --steps 5000 --batch-words 1000 --learn-rate 0.00025 --n-process ${vars.n_process} --gpu-id ${vars.gpu}

  - name: bundle-languages
    help: Put what that student has learned inside spacy_wsd, unless it is worse
    script:
      - python -m spacy_wsd.workflow release_languages training/multilingual-student/model-best corpus/release-dev spacy_wsd/bundled/multilingual

  - name: lexicons
    help: Download the four languages' lexicons, unless they are installed
    script:
      - python -m spacy_wsd wordnet install omw-it:2.0
      - python -m spacy_wsd wordnet install omw-fr:2.0
      - python -m spacy_wsd wordnet install omw-es:1.4
      - python -m spacy_wsd wordnet install ${vars.german}

  - name: by-counts
    help: Rank English senses by their synsets' counts, as those of other languages will be
    script:
      - python -m spacy_wsd wordnet compile omw-en:2.0 --by-counts --output corpus/inventory-by-counts
    deps: [corpus/inventory]
    outputs: [corpus/inventory-by-counts]

  - name: sample
    help: Draw sentences of the written corpus by their shares, to stand beside SemCor
    script:
      - python -m spacy_wsd.workflow make_sample assets/written corpus/train/semcor.spacy corpus/sample
    deps: [corpus/train/semcor.spacy]
    outputs: [corpus/sample]

  - name: multilingual-fit
    help: Train configs/multilingual.cfg on that sample and SemCor
    script:
      - python -m spacy_wsd train configs/multilingual.cfg --output training/multilingual --gpu-id ${vars.gpu}

  - name: languages
    help: Build training/multilingual-it and its three siblings, unless they are there
    script:
      - python -m spacy_wsd.workflow build_languages training/multilingual omw-it:2.0 omw-fr:2.0 omw-es:1.4 ${vars.german}

  - name: word-vectors
    help: Make shared word vectors for the words of SemCor and of assets/semeval2013-*.data.xml
    script:
      - python -m spacy_wsd.workflow make_word_vectors ${vars.vectors} corpus/train/semcor.spacy corpus/dev/semcor-held-out.spacy corpus/dev/semeval2007.spacy assets/semeval2013-it.data.xml assets/semeval2013-fr.data.xml assets/semeval2013-de.data.xml assets/semeval2013-es.data.xml

  - name: blstm-languages
    help: Train the BLSTM over those vectors, and build its four pipelines
    script:
      - python -m spacy_wsd train configs/blstm.cfg --output training/multilingual-blstm --paths.train corpus/train/semcor.spacy --paths.dev corpus/dev --paths.vectors ${vars.vectors} --components.wsd_tagger.multilingual true --gpu-id ${vars.gpu}
      - python -m spacy_wsd.workflow build_languages training/multilingual-blstm omw-it:2.0 omw-fr:2.0 omw-es:1.4 ${vars.german}

  - name: aligned-vectors
    help: Turn the vectors of it_core_news_md and its three siblings into en_core_web_lg's space
    script:
      - python -m spacy_wsd.workflow align_vectors it_core_news_md omw-it:2.0 corpus/aligned/it
      - python -m spacy_wsd.workflow align_vectors fr_core_news_md omw-fr:2.0 corpus/aligned/fr
      - python -m spacy_wsd.workflow align_vectors es_core_news_md omw-es:1.4 corpus/aligned/es
      - python -m spacy_wsd.workflow align_vectors de_core_news_md ${vars.german} corpus/aligned/de

  - name: bilingual-languages
    help: Train the BLSTM over the English vectors, and build four pipelines with the aligned ones
    script:
      - python -m spacy_wsd train configs/blstm.cfg --output training/bilingual --paths.train corpus/train/semcor.spacy --paths.dev corpus/dev --components.wsd_tagger.multilingual true --gpu-id ${vars.gpu}
      - python -m spacy_wsd.workflow build_languages training/bilingual omw-it:2.0 omw-fr:2.0 omw-es:1.4 ${vars.german} --vectors corpus/aligned
