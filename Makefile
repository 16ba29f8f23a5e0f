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

BIN = $(VENV)/bin
HBPARSE = $(BIN)/hbparse
EWT = $(TREEBANKS)/en_ewt/en_ewt-ud

.PHONY: demo test lint floors treebanks enhanced bench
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
