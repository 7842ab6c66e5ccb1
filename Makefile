# Builds build/linkeval. BUILD=dir keeps a second configuration apart from the first.
VERSION := 0.1.0
BUILD ?= build
PYTHON ?= /usr/bin/python3
CFLAGS ?= -O3 -g

PACKAGES := glib-2.0 gsl hdf5 zlib libarchive libxxhash igraph inih libcurl
# Fused multiply-adds would round differently from one CPU to the next.
REQUIRED_CFLAGS := -std=c17 -D_GNU_SOURCE -fopenmp -ffp-contract=off -fno-math-errno -fPIC \
    -fvisibility=hidden -Wall -Wextra -Wconversion -I. -DLE_VERSION='"$(VERSION)"' \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
LIBS := -fopenmp -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES)) -lcxsparse -lm

sources = $(sort $(shell find $(1) -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))
RESOURCES := $(sort $(shell find configs datasets plots/templates -type f 2>/dev/null) \
    $(wildcard core/outside/*.py))
LIBRARY_OBJECTS := $(call objects,core eval) $(BUILD)/obj/resources.o
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))

.PHONY: all test clean
all: $(BUILD)/linkeval

PROGRAM_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard bench/*.c)) $(call objects,plots)
# Until every module has landed, a missing function crashes only when it is called.
$(BUILD)/linkeval: $(PROGRAM_OBJECTS) $(BUILD)/obj/bench/cluster/alone.o $(BUILD)/liblinkeval.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -no-pie -Wl,--warn-unresolved-symbols

$(BUILD)/liblinkeval.a: $(LIBRARY_OBJECTS)
	$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(REQUIRED_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/resources.o: core/embed.sh $(RESOURCES)
	@mkdir -p $(@D)
	sh core/embed.sh $(RESOURCES) | $(CC) $(REQUIRED_CFLAGS) -x c -c -o $@ -

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/liblinkeval.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

test: all $(UNIT_TESTS)
	for test in $(UNIT_TESTS); do $$test || exit 1; done
	LINKEVAL_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -q -n auto tests

clean:
	$(RM) -r $(BUILD)

-include make/*.mk

.SECONDARY:
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
