# `make mutants` undoes each rule of the policy in turn, and expects a probe to fail each time.
# MUTANTS is a regular expression that narrows it. It needs GNU ld's --wrap, so Linux.

.PHONY: mutants fallible
WRAPPED = $(shell sed -n 's/^WRAP(\(.*\));/\1/p' lanes/mutants/*.c)

# As deep in the build folder as the real one, so that it finds the same helpers.
$(BUILD)/mutant/abcd-fence: $(call objects,lanes/mutants) $(CLI_OBJECTS) $(RUNTIME_OBJECTS) \
	$(BASE_OBJECTS) | $(HELPERS:%=$(LIBEXEC)/%)
	@mkdir -p $(@D)
	@echo "  ld $@"
	@$(CC) $(ALL_LDFLAGS) $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(BASE_LIBS)

fallible: $(BIN)/abcd-fence $(BIN)/abcd-probe
	@lanes/mutants/fallible $(PROBED)

mutants: $(BUILD)/mutant/abcd-fence $(BIN)/abcd-fence $(BIN)/abcd-probe
	@lanes/mutants/run $(abspath $<) '$(MUTANTS)'
