# What Linux can check of macOS. docs/macos.md says how far that goes.

.PHONY: fence-as-macos fence-portable

# As deep in the build folder as the real one, so that it finds the same helpers.
$(BUILD)/as-macos/abcd-fence: $(OBJ)/lanes/macos/pretend_linux.o $(CLI_OBJECTS) $(RUNTIME_OBJECTS) \
	$(BASE_OBJECTS) | $(HELPERS:%=$(LIBEXEC)/%)
	@mkdir -p $(@D)
	@echo "  ld $@"
	@$(CC) $(ALL_LDFLAGS) -Wl,--wrap=os_kind,--wrap=policy_derive,--wrap=srt_wrap -o $@ $^ $(BASE_LIBS)

fence-as-macos: all test-tools $(BUILD)/as-macos/abcd-fence
	@$(call bats_lane,macos)

fence-portable: all test-tools
	@mkdir -p $(RESULTS)
	@ci/portable ci/bats portable lanes/smoke/setup.bats
	@ci/portable $(BIN)/abcd-probe run --defaults --quiet 'write.*' 'secret.*' 'git.*' --out $(RESULTS)/portable.json
