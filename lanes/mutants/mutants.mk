# `make mutants` undoes each rule of the policy in turn, and expects a probe to fail each time.
# MUTANTS is a regular expression that narrows it. It needs GNU ld's --wrap, so Linux.

.PHONY: mutants
WRAPPED = $(shell sed -n 's/^WRAP(\(.*\));/\1/p' lanes/mutants/mutate.c)

$(BUILD)/abcd-fence-mutant: $(OBJ)/lanes/mutants/mutate.o $(CLI_OBJECTS) $(RUNTIME_OBJECTS) \
	$(BASE_OBJECTS)
	@echo "  ld $@"
	@$(CC) $(ALL_LDFLAGS) $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(BASE_LIBS)

mutants: $(BUILD)/abcd-fence-mutant $(BIN)/abcd-probe
	@lanes/mutants/run $(abspath $<) '$(MUTANTS)'
