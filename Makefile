# Builds build/linkeval. BUILD=dir keeps a second configuration apart from the first, and MPI=1 also
# builds linkeval-mpi. make/ has the library, installation, lint and fuzzing.
VERSION := 0.1.0
BUILD ?= build
PYTHON ?= /usr/bin/python3
CFLAGS ?= -O3 -g

PACKAGES := glib-2.0 gsl hdf5 zlib libarchive libxxhash igraph inih libcurl
flags_of = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1)))
# Fused multiply-adds would round differently from one CPU to the next.
REQUIRED_CFLAGS := -std=c17 -D_GNU_SOURCE -fopenmp -ffp-contract=off -fno-math-errno -fPIC \
    -fvisibility=hidden -Wall -Wextra -Wconversion -I. -DLE_VERSION='"$(VERSION)"' \
    $(call flags_of,$(PACKAGES))
LIBS := -fopenmp -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES)) -lcxsparse -lm
MPI_PACKAGE ?= mpi-c

sources = $(sort $(shell find $(1) -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))
RESOURCES := $(sort $(shell find configs datasets plots/templates -type f 2>/dev/null) \
    $(wildcard core/outside/*.py))
LIBRARY_OBJECTS := $(call objects,core eval) $(BUILD)/obj/resources.o
PROGRAM_OBJECTS := $(call objects,$(wildcard bench/*.c) plots)
PROGRAMS := $(BUILD)/linkeval $(if $(filter 1,$(MPI)),$(BUILD)/linkeval-mpi)
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
PAPERS := carullo carullo-strict friendtns friendtns-strict friendtns-reverse

.PHONY: all demo test bench reproduce reproduce-sample docs clean
all: $(PROGRAMS) library

$(BUILD)/linkeval: $(PROGRAM_OBJECTS) $(BUILD)/obj/bench/cluster/alone.o $(BUILD)/liblinkeval.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/obj/bench/cluster/mpi.o: REQUIRED_CFLAGS += $(call flags_of,$(MPI_PACKAGE))
$(BUILD)/linkeval-mpi: $(PROGRAM_OBJECTS) $(BUILD)/obj/bench/cluster/mpi.o $(BUILD)/liblinkeval.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(shell pkg-config --libs $(MPI_PACKAGE))

# With every internal function, for the programs and tests. make/library.mk builds the public ones.
$(BUILD)/liblinkeval.a: $(LIBRARY_OBJECTS)
	@$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo 'CC $<'
	@$(CC) $(REQUIRED_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/resources.o: core/embed.sh $(RESOURCES) $(sort $(dir $(RESOURCES)))
	@mkdir -p $(@D)
	@echo 'EMBED configs, datasets and templates'
	@sh core/embed.sh $(RESOURCES) | $(CC) $(REQUIRED_CFLAGS) -x c -c -o $@ -

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/liblinkeval.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

demo: $(BUILD)/linkeval
	$< run demo --force
	@echo "Figure: $$(ls results/demo/figures/precision-recall*.png | head -n 1)"

test: all $(UNIT_TESTS)
	for test in $(UNIT_TESTS); do $$test || exit 1; done
	LINKEVAL_BUILD=$(abspath $(BUILD)) CFLAGS='$(CFLAGS)' $(PYTHON) -m pytest -q -n auto tests

bench: all
	LINKEVAL_BUILD=$(abspath $(BUILD)) $(PYTHON) bench/speed/run.py $(BENCH_ARGS)

reproduce: $(BUILD)/linkeval
	for config in $(PAPERS); do $< run $$config || exit; done

reproduce-sample: $(BUILD)/linkeval
	for config in $(PAPERS); do $< run $$config-sample || exit; done

docs: $(BUILD)/linkeval
	$< manual markdown >docs/options.md

clean:
	$(RM) -r $(BUILD)

-include make/*.mk

.SECONDARY:
.DELETE_ON_ERROR:
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
