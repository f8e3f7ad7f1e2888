# `make` builds build/savemount and installs nothing. scripts/test and scripts/lint do the rest.

VERSION := 0.1.0

PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

WARNINGS := -Wall -Wextra -Wno-missing-field-initializers
HARDENING := -fstack-protector-strong -fstack-clash-protection -fPIE
# Fortification needs the optimiser, and the user's own level wins.
FORTIFY := $(if $(findstring _FORTIFY_SOURCE,$(CPPFLAGS) $(CFLAGS)),,\
	$(if $(filter-out -O0,$(lastword $(filter -O%,$(CFLAGS)))),-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2))
SANITIZERS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
LANGUAGE = -std=c11 -DVERSION=\"$(VERSION)\" -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. $(INCLUDES)
INCLUDES := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags fuse3 libpng zlib 2>/dev/null))
FORMAT_LIBS := $(shell $(PKG_CONFIG) --libs libpng zlib 2>/dev/null) -lcsv -lm -pthread
LIBS := $(shell $(PKG_CONFIG) --libs fuse3 2>/dev/null) $(FORMAT_LIBS)

FORMATS := $(wildcard formats/*.c formats/*/*.c)
FS := $(wildcard fs/*.c fs/*/*.c)
FS_WITHOUT_FUSE := $(wildcard fs/store/*.c fs/edit/*.c)
UNIT := $(wildcard tests/unit/*.c)
SAMPLES := $(wildcard tests/samples/*.c)
TOOLS := $(patsubst tests/tools/%.c,build/tools/%,$(wildcard tests/tools/*.c))

plain = $(patsubst %.c,build/plain/%.o,$(1))
sanitized = $(patsubst %.c,build/sanitized/%.o,$(1))

.PHONY: all test-programs print-language clean
.DELETE_ON_ERROR:

all: build/savemount

build/savemount: $(call plain,$(FS) $(FORMATS))
	$(CC) $(CFLAGS) -pie -Wl,-z,relro,-z,now $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)

build/plain/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(HARDENING) $(FORTIFY) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# ---- Tests ----

test-programs: build/savemount build/sanitized/savemount build/faulty/savemount build/unit-tests \
	build/samples $(TOOLS)

build/sanitized/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(SANITIZERS) -MMD -MP -c -o $@ $<

build/sanitized/savemount: $(call sanitized,$(FS) $(FORMATS))
	$(CC) $(SANITIZERS) -o $@ $^ $(LIBS)

# libpng and zlib are linked in, so that their allocations fail too.
WRAPPED = $(shell awk -F ', ' '/^WRAP/ { print $$3 }' tests/faults/faults.c) setitimer
build/faulty/savemount: $(call sanitized,$(FS) $(FORMATS) tests/faults/faults.c)
	@mkdir -p $(@D)
	$(CC) $(SANITIZERS) $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ -l:libpng.a -l:libz.a $(LIBS)

build/unit-tests: $(call sanitized,$(UNIT) $(FS_WITHOUT_FUSE) $(FORMATS))
	$(CC) $(SANITIZERS) -o $@ $^ $(FORMAT_LIBS) $$($(PKG_CONFIG) --libs check)

build/make-samples: $(call plain,$(SAMPLES) $(FORMATS))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(FORMAT_LIBS)

build/samples: build/make-samples
	rm -rf $@ $@.new
	$< $@.new
	mv $@.new $@

# These check our work, so they link none of it.
build/tools/%: tests/tools/%.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) -O2 -o $@ $< $(FORMAT_LIBS)

print-language:
	@echo $(LANGUAGE)

clean:
	rm -rf build

-include tests/fuzz/fuzz.mk
-include $(wildcard build/*/*/*.d build/*/*/*/*.d)
