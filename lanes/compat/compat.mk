# What a release stored and offered, held against this build. docs/development.md has the rules.

.PHONY: compat compat-pin

compat: all test-tools $(if $(filter linux,$(OS)),$(BUILD)/trip)
	@$(call bats_lane,compat)

# Writes lanes/compat/released anew, with the programs of the built tree RELEASE.
compat-pin: test-tools
	@test -x '$(RELEASE)/build/bin/abcd-fence' || { \
		echo 'usage: make compat-pin RELEASE=FOLDER, a built checkout of the release' >&2; exit 2; }
	@RELEASE='$(abspath $(RELEASE))' ABCD_BIN='$(abspath $(RELEASE))/build/bin' \
		bats lanes/compat/pin/pin.bats
