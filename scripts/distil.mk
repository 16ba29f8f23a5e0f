# From a treebank and raw text to a teacher, its labels and two small models (docs/training.md).
# Run it again to carry on after a stop. The Makefile at the top includes it.

TRAIN ?= $(EWT)-train.conllu
DEV ?= $(EWT)-dev.conllu
TRANSFORMER ?= FacebookAI/roberta-base
VECTORS ?= --source google-bert/bert-base-uncased
TRAIN_FLAGS ?=
RAW_LINES ?= 170000
SHARD_LINES ?= 10000
EPOCHS ?=
FAST_EPOCHS ?=
OUT ?= $(WORK)/distilled

LEARN = $(HBPARSE) train $(TRAIN) --dev $(DEV) --resume $(TRAIN_FLAGS)
SHARDS = $(sort $(wildcard $(OUT)/raw/*))
SILVER = $(SHARDS:$(OUT)/raw/%=$(OUT)/silver/%.conllu)
STUDENT = $(LEARN) $(SILVER:%=--silver %) --skip-invalid

.PHONY: distil students
.PRECIOUS: $(OUT)/vectors-%.vec

# A second make, because the shards are not known until they are cut.
distil: $(OUT)/raw.done | $(VENV)/.with-transformer
	$(MAKE) students

students: $(OUT)/default.done $(OUT)/fast.done

$(OUT)/raw.done:
	@test -f "$(RAW)" || { echo "give RAW=file: text with a paragraph a line" >&2; exit 2; }
	rm -rf $(OUT)/raw
	mkdir -p $(OUT)/raw $(OUT)/silver
	$(if $(filter %.xz,$(RAW)),xz -dc,cat) "$(RAW)" | head -n $(RAW_LINES) | \
		split -a 4 -l $(SHARD_LINES) - $(OUT)/raw/
	touch $@

# A model's file exists from its first epoch, so another file marks the end of its training.
$(OUT)/teacher.done: | $(TRAIN)
	$(LEARN) --transformer $(TRANSFORMER) -o $(@:.done=.model)
	touch $@

$(OUT)/silver/%.conllu: $(OUT)/teacher.done
	$(HBPARSE) parse $(OUT)/raw/$* --input lines -m $(<:.done=.model) --skip-invalid -o $@

$(OUT)/vectors-%.vec:
	$(BIN)/python scripts/derive_vectors.py $@ --size $* $(VECTORS)

$(OUT)/default.done: $(OUT)/vectors-256.vec $(SILVER)
	$(STUDENT) --embeddings $< $(EPOCHS:%=--epochs %) --no-guidance -o $(@:.done=.model)
	touch $@

$(OUT)/fast.done: $(OUT)/vectors-128.vec $(SILVER)
	$(STUDENT) --embeddings $< $(FAST_EPOCHS:%=--epochs %) --preset fast -o $(@:.done=.model)
	touch $@
