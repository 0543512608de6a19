# Builds both programs into build/bin. Each part adds its own rules in a *.mk file beside its code.
# Written for GNU Make 3.81, which macOS ships.

BUILD ?= build
BIN := $(BUILD)/bin
OBJ := $(BUILD)/obj

OS := $(if $(filter Darwin,$(shell uname -s)),macos,linux)
OTHER_OS := $(if $(filter macos,$(OS)),linux,macos)

PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror)

# Expanded on use, so that `make setup fence` sees what setup has just installed.
pkg_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1)))
pkg_libs = $(shell $(PKG_CONFIG) --libs $(1))
ALL_CPPFLAGS = -D_GNU_SOURCE -D_DARWIN_C_SOURCE -Iruntime $(call pkg_cflags,libcjson libgit2) \
	$(CPPFLAGS)
ALL_CFLAGS = -std=c11 $(WARNINGS) $(CFLAGS)
ALL_LDFLAGS = $(CFLAGS) $(LDFLAGS)

# A file named *_linux.c or *_macos.c is built on that system only.
sources = $(filter-out %_$(OTHER_OS).c,$(wildcard $(addsuffix /*.c,$(1))))
objects = $(patsubst %.c,$(OBJ)/%.o,$(call sources,$(1)))

BASE_OBJECTS := $(call objects,runtime/base)
RUNTIME_OBJECTS := $(call objects,$(addprefix runtime/,config fence fence/srt harness lane launch \
	gate guard))
CLI_OBJECTS := $(call objects,runtime/cli)

.PHONY: all clean unit
.DELETE_ON_ERROR:
all: $(BIN)/abcd-fence

include $(wildcard runtime/*/*.mk probes/*.mk lanes/*/*.mk ci/*.mk)

$(OBJ)/%.o: %.c
	@mkdir -p $(@D)
	@echo "  cc $<"
	@$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BIN)/abcd-fence: $(CLI_OBJECTS) $(RUNTIME_OBJECTS) $(BASE_OBJECTS)
	@mkdir -p $(@D)
	@echo "  ld $@"
	@$(CC) $(ALL_LDFLAGS) -o $@ $^ $(call pkg_libs,libcjson libgit2)

UNIT_OBJECTS += $(call objects,lanes/unit)
$(OBJ)/lanes/unit/%.o: ALL_CPPFLAGS += -I. $(call pkg_cflags,criterion)
$(BUILD)/unit: $(UNIT_OBJECTS) $(RUNTIME_OBJECTS) $(BASE_OBJECTS)
	@echo "  ld $@"
	@$(CC) $(ALL_LDFLAGS) -o $@ $^ $(call pkg_libs,libcjson libgit2 criterion)

unit: $(BUILD)/unit
	$(BUILD)/unit

clean:
	rm -rf $(BUILD)

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
