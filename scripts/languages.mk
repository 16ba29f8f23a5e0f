# The ready models of all languages but English (docs/languages.md). The Makefile at the top
# includes it. Run a target again to carry on after a stop.

# Folders that hold a folder a treebank. By default the public ones are cloned.
SOURCES ?= $(WORK)/sources
GOLD = $(WORK)/gold
# Test files in languages that the multilingual model never saw, for its card.
UNSEEN ?=
MULTILINGUAL_FLAGS ?= --jobs 2 --no-grandparents
# So many languages fill the network, so it ends with less dropout.
FIRST_STAGE ?= --epochs 8
LAST_STAGE ?= --epochs 11 --dropout 0.1
CHINESE_LINES ?= 40000
BUNDLED = hbparse/bundled
# A splitter's size. Where spaces mark the words, more features than these gain nothing.
FEATURES = $(or $(if $(filter zh,$1),60000),$(if $(filter ja,$1),40000),$(if $(filter he th vi und,$1),20000),$(if $(filter de es fr it nl pt ru sv,$1),15000),8000)

TABLE = scripts/sources/treebanks.tsv
NAME_OF = $(shell $(BIN)/python -c "from hbparse.languages.table import *; print(language_named('$1').name.lower())")
PACKAGES = $(shell awk -F'\t' '$$1 == "$(CODE)" {print $$3}' scripts/sources/lexicons.tsv)
PACKAGES_OF = $(patsubst $1:%,%,$(filter $1:%,$(PACKAGES)))
FOLDERS = $(addprefix $(GOLD)/,$(shell cat $(GOLD)/order))
FOLDERS_OF = $(filter $(GOLD)/$1_%,$(FOLDERS))
CODES = $(sort $(foreach folder,$(notdir $(FOLDERS)),$(firstword $(subst _, ,$(folder)))))

.PHONY: splitters multilingual language

$(WORK)/sources:
	$(MAKE) treebanks TREEBANKS=$@.part \
		UD="$(shell awk -F'\t' 'NR > 1 && $$2 != "older" {print $$1 ":" $$3 ":" $$4}' $(TABLE))"
	mv $@.part $@

$(GOLD)/order: | $(SOURCES) $(VENV)/.installed
	$(BIN)/python scripts/gather_treebanks.py $(GOLD) $(SOURCES)

# A second make, because the languages are not known until they are gathered.
splitters: $(GOLD)/order
	$(MAKE) $(patsubst %,$(WORK)/splitters/%.done,$(filter-out en,$(CODES)) und)

# Chinese has too few trees to learn its words from, so they are labelled in RAW.
$(WORK)/splitters/zh.done: $(WORK)/zh-words.conllu

$(WORK)/zh-words.conllu: | $(GOLD)/order $(VENV)/.with-transformer
	$(REQUIRE_RAW)
	$(RAW_TEXT) | head -n $(CHINESE_LINES) | $(ONE_CORE) $(BIN)/python scripts/label_words.py - $@ $(call FOLDERS_OF,zh)

$(WORK)/splitters/%.done: | $(GOLD)/order
	$(ONE_CORE) $(BIN)/python scripts/train_splitter.py --features $(call FEATURES,$*) $(^:%=--silver %) \
		$(if $(filter und,$*),$(BUNDLED)/multilingual.splitter $(FOLDERS),$(BUNDLED)/$(call NAME_OF,$*).splitter $(call FOLDERS_OF,$*))
	mkdir -p $(@D)
	touch $@

LEARN_ALL = $(ONE_CORE) $(HBPARSE) train $(FOLDERS) --multilingual --no-splitter --resume \
	--transformer FacebookAI/xlm-roberta-base $(MULTILINGUAL_FLAGS) -o $(WORK)/multilingual.model

$(WORK)/multilingual.begun: | $(GOLD)/order $(VENV)/.with-transformer
	$(LEARN_ALL) $(FIRST_STAGE)
	touch $@

$(WORK)/multilingual.done: $(WORK)/multilingual.begun
	$(LEARN_ALL) $(LAST_STAGE)
	touch $@

multilingual: $(WORK)/multilingual.done
	$(BIN)/python scripts/bundle.py $(<:.done=.model) $(BUNDLED)/$@.model $(GOLD)/*/*-test.conllu $(UNSEEN)
	$(BIN)/python scripts/model_card.py $(BUNDLED)/$@.model

language: MAIN = $(firstword $(call FOLDERS_OF,$(CODE)))
language: READY = $(BUNDLED)/$(call NAME_OF,$(CODE)).model
language: OUT = $(WORK)/$(CODE)
# Each makes about six million words, from the raw text that was used.
language: EPOCHS = $(or $(if $(filter nl,$(CODE)),5),$(if $(filter ja ru zh,$(CODE)),4),3)
# German is as accurate as its teacher without the last stage.
language: STUDENTS = $(if $(filter de,$(CODE)),default,with-dropout)
language: TEACHER_EPOCHS = $(if $(filter de it ru sv,$(CODE)),,4)
# Japanese has a splitter of its own inside it, and fewer spellings make room for that in the wheel.
language: OWN_SPLITTER = $(if $(filter ja,$(CODE)),$(OUT)/own.splitter)
language: $(GOLD)/order
	@test -n "$(MAIN)" || { echo "give CODE=the code of a language in $(TABLE)" >&2; exit 2; }
	$(MAKE) distil TEACHER=multilingual TRAIN=$(MAIN) OUT=$(OUT) STUDENTS=$(STUDENTS) EPOCHS=$(EPOCHS) \
		TEACHER_EPOCHS=$(TEACHER_EPOCHS) TEACHER_FLAGS="--dropout 0.2" \
		LEXICON=$(if $(PACKAGES),$(OUT)/lexicon.tsv) TRAIN_FLAGS="--no-splitter $(TRAIN_FLAGS)"
	$(if $(OWN_SPLITTER),$(MAKE) OUT=$(OUT) $(OWN_SPLITTER))
	$(BIN)/python scripts/bundle.py $(OUT)/default.model $(READY) $(MAIN)/*-test.conllu \
		$(OWN_SPLITTER:%=--splitter % --spellings 20000)
	$(BIN)/python scripts/model_card.py $(READY)

$(OUT)/with-dropout.done: $(OUT)/default.done
	$(DEFAULT_STUDENT) --epochs $$(($(EPOCHS) + 2)) --dropout 0.1
	touch $@

$(OUT)/own.splitter: $(OUT)/words.conllu
	$(ONE_CORE) $(BIN)/python scripts/train_splitter.py --features 24000 --silver $< $@ $(call FOLDERS_OF,$(CODE))

$(OUT)/words.conllu: $(OUT)/raw.done
	$(BIN)/pip install --quiet --upgrade --target $(OUT)/mecab fugashi==1.5.2 unidic-lite==1.0.8
	PYTHONPATH=$(OUT)/mecab $(BIN)/python scripts/japanese_words.py $@ $(OUT)/raw/*

$(OUT)/lexicon.tsv: $(OUT)/raw.done | $(OUT)/dictionaries
	$(BIN)/python scripts/language_lexicon.py $(CODE) $| $@ $(OUT)/raw/*

$(OUT)/dictionaries: | $(VENV)/.installed
	rm -rf $@.part && mkdir -p $@.part
	$(if $(call PACKAGES_OF,apt),$(call APT_UNPACK,$(call PACKAGES_OF,apt),$@.part))
	$(if $(call PACKAGES_OF,npm),npm install --silent --ignore-scripts --prefix $@.part $(call PACKAGES_OF,npm))
	$(if $(call PACKAGES_OF,pip),$(BIN)/pip install --quiet --no-deps --target $@.part $(call PACKAGES_OF,pip))
	mv $@.part $@
