# `make fuzz` runs each parser under libFuzzer, ASan and UBSan for FUZZ_SECONDS; `make fuzz-spec` runs
# one. It needs clang. Corpora grow in $(BUILD)/fuzz, where an input that fails is saved too.
FUZZ_SECONDS ?= 300
FUZZERS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_CFLAGS := -O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link \
    -fno-sanitize-recover=all

.PHONY: fuzz fuzzers
fuzz: $(FUZZERS:%=fuzz-%)

fuzzers:
	$(MAKE) CC=clang BUILD=$(FUZZ_BUILD) CFLAGS='$(FUZZ_CFLAGS)' $(FUZZERS:%=$(FUZZ_BUILD)/fuzzer-%)

$(BUILD)/fuzzer-%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/liblinkeval.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

fuzz-%: fuzzers
	@mkdir -p $(FUZZ_BUILD)/corpus/$*
	OMP_NUM_THREADS=1 G_SLICE=always-malloc $(FUZZ_BUILD)/fuzzer-$* -max_total_time=$(FUZZ_SECONDS) \
	    -max_len=2048 -timeout=30 -dict=tests/fuzz/words.dict -artifact_prefix=$(FUZZ_BUILD)/$*- \
	    $(FUZZ_BUILD)/corpus/$* tests/fuzz/seeds/$*
