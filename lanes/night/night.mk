# The whole night. The fence and live lanes each have a short one.

.PHONY: night
night: all test-tools
	@$(call bats_lane,night)
