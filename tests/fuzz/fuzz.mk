# `make fuzz` runs every target, and `make fuzz-layout` one. They need clang and its libFuzzer.
#
# An input that breaks something is left as build/fuzz/TARGET-crash-*, and build/fuzz/fuzzer FILE
# runs it again. Once that passes, keep it in tests/fuzz/finds/, which the unit tests replay.

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 300
FUZZ_TARGETS := wc-archive wc-campaign solar-winds-pictures solar-winds-text bad-mood doom-wad \
	city-folk layout pictures values
FUZZ_SHARED := $(addprefix tests/unit/,fuzz_input.c laws.c shelf.c variation.c)

.PHONY: fuzz $(FUZZ_TARGETS:%=fuzz-%)

fuzz: $(FUZZ_TARGETS:%=fuzz-%)

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: build/fuzz/fuzzer build/fuzz/seeds
	@mkdir -p build/fuzz/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=60 -entropic_scale_per_exec_time=1 \
		-print_final_stats=1 -artifact_prefix=build/fuzz/$*- \
		build/fuzz/corpus/$* build/fuzz/seeds/$*

# Only the parsers are traced: new paths through the checks around them are of no interest.
build/fuzz/%.o: %.c
	@mkdir -p $(@D)
	$(FUZZ_CC) $(LANGUAGE) $(WARNINGS) $(SANITIZERS) \
		$(if $(filter formats/%,$<),-fsanitize=fuzzer-no-link) -MMD -MP -c -o $@ $<

build/fuzz/fuzzer: $(patsubst %.c,build/fuzz/%.o,tests/fuzz/fuzzer.c $(FUZZ_SHARED) $(FORMATS))
	$(FUZZ_CC) $(SANITIZERS) -fsanitize=fuzzer -o $@ $^ $(FORMAT_LIBS)

build/fuzz/make-seeds: $(call sanitized,tests/fuzz/seeds.c $(FUZZ_SHARED) $(FORMATS))
	@mkdir -p $(@D)
	$(CC) $(SANITIZERS) -o $@ $^ $(FORMAT_LIBS)

build/fuzz/seeds: build/fuzz/make-seeds build/samples
	rm -rf $@ $@.new
	$< $@.new
	mv $@.new $@
