name: scheduled

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  deep:
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # The git that the reftable tests need comes from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make -j4 setup deep
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: deep
          path: build/results

  newest-srt:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make -j4 setup newest-srt
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: newest-srt
          path: build/results
