# The real claude and opencode, fenced. They talk to the scripted model of standins/.

.PHONY: live live-model

live: all test-tools
	@$(call bats_lane,live)

# The lane's main job against a real model, which costs money. KEY names the key's variable.
KEY ?= ANTHROPIC_API_KEY
live-model: all test-tools
	@test -n '$(RUNNER)' && test -n '$(MODEL)' && test -n "$$$(KEY)" || { \
		echo 'usage: $(KEY)=... make live-model RUNNER=claude|opencode MODEL=NAME' >&2; exit 2; }
	@LIVE_MODEL='$(MODEL)' LIVE_KEY='$(KEY)' DEADLINE=600 \
		bats --filter '^$(RUNNER) completes' lanes/live/job.bats

# In a network namespace with loopback alone, so that no request can reach a real provider. Linux.
.PHONY: live-slow
live-slow: all test-tools
	@bwrap --dev-bind / / --unshare-net $(call bats_lane,live-slow)
