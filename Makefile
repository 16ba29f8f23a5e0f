PYTHON ?= python3
VENV ?= .venv
# Treebanks and models stay outside the checkout.
WORK ?= $(HOME)/.cache/hbparse
TREEBANKS ?= $(WORK)/treebanks
UD_URL ?= https://github.com/UniversalDependencies
# folder:repository:revision, as measured in docs/benchmarks.md
UD ?= en_ewt:UD_English-EWT:15d613d8 fr_sequoia:UD_French-Sequoia:f5b0496 \
      zh_gsd:UD_Chinese-GSD:r1.4 hu_szeged:UD_Hungarian-Szeged:8f08ba6 \
      la_perseus:UD_Latin-Perseus:ab43a14
PAPER_MODEL ?= $(WORK)/en-paper.model
FLOORS = $(WORK)/floors
APT = $(abspath $(WORK))/apt
APT_GET = apt-get -qq -o Dir::State::Lists=$(APT)/lists -o Dir::Cache=$(APT)
# Packages into a folder. With lists of its own, apt needs no privileges and installs nothing.
APT_UNPACK = mkdir -p $(APT)/lists/partial && $(APT_GET) update && \
	cd $2 && $(APT_GET) download $1 $(foreach name,$1,&& dpkg-deb -x $(name)_*.deb .)
WORDNET ?= $(APT)/usr/share/wordnet
ENGLISH_LEXICON = $(WORK)/english-lexicon.tsv
# Named after the commit that holds them.
FIRST_ENGLISH = $(WORK)/3e50fda
ENGLISH_SETTINGS = OUT RAW_SKIP RAW_LINES EPOCHS FAST_EPOCHS START FAST_START \
	STUDENT_FLAGS TEACHER_FLAGS

BIN = $(VENV)/bin
HBPARSE = $(BIN)/hbparse
EWT = $(TREEBANKS)/en_ewt/en_ewt-ud

.PHONY: demo test lint floors treebanks english lexicon splitter enhanced bench
.PRECIOUS: $(VENV)/.with-%

demo: $(VENV)/.installed
	mkdir -p $(WORK)
	$(HBPARSE) train data/sample-train.conllu --dev data/sample-dev.conllu --preset fast \
		--epochs 20 --language en -o $(WORK)/demo.model
	$(HBPARSE) eval data/sample-test.conllu -m $(WORK)/demo.model
	echo "We can't stay. The last train leaves at six." | $(HBPARSE) parse | $(HBPARSE) show

test: $(VENV)/.with-test
	$(HBPARSE) compile
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup

lint: $(VENV)/.with-test $(VENV)/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Runs the tests, or those in TESTS, with each `name>=version` of setup.cfg at exactly that version.
# PYTHON must be the oldest that is supported, since old releases have no wheels for newer ones.
floors:
	$(PYTHON) -m venv $(FLOORS)
	sed -nE 's/.* ([[:alnum:]._-]+)(\[.*\])?>=([0-9.]+).*/\1==\3/p' setup.cfg >$(FLOORS)/floors.txt
	$(FLOORS)/bin/pip install --quiet --constraint $(FLOORS)/floors.txt --editable ".[test,transformer]"
	$(FLOORS)/bin/pytest $(TESTS)

treebanks:
	@echo "The Chinese, Hungarian and Latin treebanks are for non-commercial use (CC BY-NC-SA),"
	@echo "and the French one has terms of its own (LGPL-LR). See each folder's LICENSE.txt."
	@set -e; for entry in $(UD); do \
		set -- $$(echo $$entry | tr : ' '); \
		folder="$(TREEBANKS)/$$1"; \
		test -d "$$folder" || git clone --filter=blob:none --no-checkout "$(UD_URL)/$$2" "$$folder"; \
		git -C "$$folder" rev-parse --quiet --verify "$$3^{commit}" >/dev/null || \
			git -C "$$folder" fetch --depth 1000000 --tags origin '+refs/heads/*:refs/remotes/origin/*'; \
		git -C "$$folder" checkout --quiet --detach $$3; \
	done

include scripts/distil.mk scripts/languages.mk

# Retrains the bundled models, and replaces them only when both have ended. They share one splitter.
# They go on from the models of FIRST_ENGLISH, which learned from the text's first 170,000 lines.
english: OUT = $(WORK)/english
english: RAW_SKIP = 170000
english: RAW_LINES = 120000
english: EPOCHS = 2
english: FAST_EPOCHS = 5
english: START = $(FIRST_ENGLISH)/english.model
english: FAST_START = $(FIRST_ENGLISH)/english-fast.model
english: STUDENT_FLAGS += --learning-rate 0.0015
english: TEACHER_FLAGS += --no-siblings
english: $(FIRST_ENGLISH)/english.model $(FIRST_ENGLISH)/english-fast.model
	$(MAKE) distil LEXICON=$(ENGLISH_LEXICON) SHORT_SENTENCES=yes TRAIN_FLAGS="--no-splitter $(TRAIN_FLAGS)" \
		$(foreach name,$(ENGLISH_SETTINGS),$(name)="$($(name))")
	sed -n 's/^# \{0,1\}//p' $(ENGLISH_LEXICON) >hbparse/bundled/WORDNET-LICENSE.txt
	$(call BUNDLE_ENGLISH,default,english,$(START),--accurate)
	$(call BUNDLE_ENGLISH,fast,english-fast,$(FAST_START))

# From a student, its name as a ready model, the model that it went on from, if any, and flags.
define BUNDLE_ENGLISH
$(BIN)/python scripts/blend.py $(or $3,$(OUT)/$1.model) $(OUT)/$1.model $(EWT)-dev.conllu $(OUT)/$2.model $4
$(BIN)/python scripts/bundle.py $(OUT)/$2.model hbparse/bundled/$2.model $(EWT)-test.conllu
endef

$(FIRST_ENGLISH)/%.model:
	mkdir -p $(@D)
	git show $(notdir $(@D)):hbparse/bundled/$*.model >$@.part
	mv $@.part $@

lexicon: $(ENGLISH_LEXICON)

$(ENGLISH_LEXICON): | $(WORDNET)/data.noun $(VENV)/.installed
	mkdir -p $(@D)
	$(BIN)/python scripts/english_lexicon.py $(WORDNET) $@

$(APT)/usr/share/wordnet/data.noun:
	@command -v apt-get >/dev/null || { echo "give WORDNET=folder: WordNet 3.0's dict" >&2; exit 2; }
	$(call APT_UNPACK,wordnet-base,$(APT))

splitter: | $(VENV)/.installed $(EWT)-train.conllu
	$(BIN)/python scripts/train_splitter.py hbparse/bundled/english.splitter $(dir $(EWT))

enhanced: | $(VENV)/.installed $(EWT)-train.conllu
	$(BIN)/python scripts/train_enhanced.py $(EWT)-train.conllu hbparse/pipeline/enhanced/choices.json

bench: $(VENV)/.with-bench
	@test -d "$(PEERS)" || { echo "usage: make bench PEERS=folder (docs/benchmarks.md)" >&2; exit 2; }
	$(MAKE) $(PAPER_MODEL)
	$(BIN)/python benchmarks/products.py
	$(BIN)/python benchmarks/speed.py $(EWT)-test.conllu --peers "$(PEERS)" \
		--paper $(PAPER_MODEL) --plot $(WORK)/speed.png

$(PAPER_MODEL): | $(VENV)/.installed $(EWT)-train.conllu
	mkdir -p $(@D)
	$(HBPARSE) train $(EWT)-train.conllu --dev $(EWT)-dev.conllu --preset paper -o $@

$(EWT)-train.conllu:
	$(MAKE) treebanks

$(VENV)/.installed: setup.cfg
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.with-%: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
