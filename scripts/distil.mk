# From a treebank and raw text to a teacher, its labels and two small models (docs/distilling.md).
# Run it again to carry on after a stop. The Makefile at the top includes it.

# With a TEACHER, none is trained, and without a treebank the first shard's trees stand in for one.
TEACHER ?=
TEACHER_EPOCHS ?=
CODE ?=
TRAIN ?= $(if $(TEACHER),$(firstword $(LABELLED)),$(EWT)-train.conllu)
DEV ?= $(if $(filter $(EWT)-train.conllu,$(TRAIN)),$(EWT)-dev.conllu)
STUDENTS ?= default fast
TRANSFORMER ?= FacebookAI/roberta-base
VECTORS ?= $(if $(TEACHER),,--source google-bert/bert-base-uncased)
LEXICON ?=
TRAIN_FLAGS ?=
TEACHER_FLAGS ?= --jobs 2
STUDENT_FLAGS ?=
RAW_SKIP ?= 0
RAW_LINES ?= 170000
SHARD_LINES ?= 10000
EPOCHS ?=
FAST_EPOCHS ?=
START ?= $(if $(filter multilingual,$(TEACHER)),$(CUT_TEACHER))
FAST_START ?=
SHORT_SENTENCES ?=
OUT ?= $(WORK)/distilled

# Each job has one core, and a library's idle threads would spin on the other job's.
ONE_CORE = OMP_NUM_THREADS=1
LEARN = $(ONE_CORE) $(HBPARSE) train $(TRAIN) $(DEV:%=--dev %) $(CODE:%=--language %) --resume $(LEXICON:%=--lexicon %) $(TRAIN_FLAGS)
REQUIRE_RAW = @test -f "$(RAW)" || { echo "give RAW=file: text with a paragraph a line" >&2; exit 2; }
RAW_TEXT = $(if $(filter %.xz,$(RAW)),xz -dc,cat) "$(RAW)"
# A TEACHER that is given epochs is first fine-tuned on the treebank.
LABELLER = $(or $(if $(TEACHER_EPOCHS),,$(TEACHER)),$(OUT)/teacher.model)
CUT_TEACHER = $(OUT)/start.model
# It has most of its words still to learn, so it takes the rate of a new model.
FROM_START = --from $(START) $(if $(filter $(CUT_TEACHER),$(START)),--learning-rate 0.0025)
SHARDS = $(notdir $(sort $(wildcard $(OUT)/raw/*)))
LABELLED = $(SHARDS:%=$(OUT)/silver/%.conllu)
WITH_SHORT = $(SHARDS:%=$(OUT)/with-short/%.conllu)
SILVER = $(if $(SHORT_SENTENCES),$(WITH_SHORT),$(LABELLED))
STUDENT = $(LEARN) $(addprefix --silver ,$(filter-out $(TRAIN),$(SILVER))) --skip-invalid $(STUDENT_FLAGS)

.PHONY: distil students
.PRECIOUS: $(OUT)/vectors-%.vec

# A second make, because the shards are not known until they are cut.
distil: $(OUT)/raw.done | $(VENV)/.with-transformer $(LEXICON)
	$(MAKE) students

students: $(STUDENTS:%=$(OUT)/%.done)

$(OUT)/raw.done:
	$(REQUIRE_RAW)
	rm -rf $(OUT)/raw
	mkdir -p $(addprefix $(OUT)/,raw silver with-short)
	$(RAW_TEXT) | tail -n +$$(($(RAW_SKIP) + 1)) | \
		head -n $(RAW_LINES) | split -a 4 -l $(SHARD_LINES) - $(OUT)/raw/
	@test -f $(OUT)/raw/aaaa || { echo "$(RAW) has no line after RAW_SKIP=$(RAW_SKIP)" >&2; exit 2; }
	touch $@

# A model's file exists from its first epoch, so another file marks the end of its training.
$(OUT)/teacher.done: | $(TRAIN)
	$(LEARN) $(if $(TEACHER),--from $(TEACHER),--transformer $(TRANSFORMER)) \
		$(TEACHER_EPOCHS:%=--epochs %) $(TEACHER_FLAGS) -o $(@:.done=.model)
	touch $@

$(LABELLED): $(OUT)/silver/%.conllu: $(if $(filter $(TEACHER),$(LABELLER)),,$(OUT)/teacher.done)
	$(ONE_CORE) $(HBPARSE) parse $(OUT)/raw/$* --input lines -m $(LABELLER) \
		$(CODE:%=--language %) --scores --skip-invalid -o $@

$(WITH_SHORT): $(OUT)/with-short/%.conllu: $(OUT)/silver/%.conllu
	$(BIN)/python scripts/short_sentences.py $< $@

$(CUT_TEACHER): $(LABELLED)
	$(ONE_CORE) $(BIN)/python scripts/student_start.py $(LABELLER) $(CODE) $^ -o $@

$(OUT)/vectors-%.vec:
	$(BIN)/python scripts/derive_vectors.py $@ --size $* $(VECTORS)

DEFAULT_STUDENT = $(STUDENT) --no-guidance -o $(OUT)/default.model \
	$(if $(START),$(FROM_START),$(if $(VECTORS),--embeddings $(OUT)/vectors-256.vec))

$(OUT)/default.done: $(or $(START),$(if $(VECTORS),$(OUT)/vectors-256.vec)) $(SILVER)
	$(DEFAULT_STUDENT) $(EPOCHS:%=--epochs %)
	touch $@

$(OUT)/fast.done: $(or $(FAST_START),$(if $(VECTORS),$(OUT)/vectors-128.vec)) $(SILVER)
	$(STUDENT) $(if $(FAST_START),--from $<,$(if $(VECTORS),--embeddings $<)) \
		$(FAST_EPOCHS:%=--epochs %) --preset fast -o $(@:.done=.model)
	touch $@
