name: Stet review
description: Review a pull request with a panel of models, and post findings on the lines that they are about.

inputs:
  github-token:
    description: "A token with `pull-requests: write`."
    default: ${{ github.token }}
  pull-request:
    description: The number of the pull request.
    default: ${{ github.event.pull_request.number }}
  post:
    description: Whether to leave the review on the pull request. The token of a fork's pull request cannot.
    default: "true"
  fail-on:
    description: Fail on a finding this severe (low, medium, high or critical).
    default: ""
  provider:
    description: The reviewers, with commas. By default, every one whose key is set. `builtin` runs the checks alone.
    default: ""
  max-cost:
    description: The most dollars that one review may spend.
    default: ""
  instructions:
    description: What the reviewers should look at.
    default: ""
  sarif-file:
    description: Where to write the findings as SARIF, in place of the report in the log.
    default: ""
  from-source:
    description: Whether to build Stet even though a release has its binary.
    default: "false"

runs:
  using: composite
  steps:
    - name: Fetch the released binary
      id: release
      if: inputs.from-source != 'true'
      shell: bash
      env:
        STET: ${{ runner.temp }}/stet-bin/stet
        REPOSITORY: ${{ github.action_repository }}
      run: '"$GITHUB_ACTION_PATH/scripts/action" fetch'
    - name: Name this build
      id: build
      if: steps.release.outputs.found != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action" key >>"$GITHUB_OUTPUT"'
    - name: Restore the binary
      id: cache
      if: steps.release.outputs.found != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/stet-bin
        key: ${{ steps.build.outputs.key }}
    - name: Build Stet
      if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        STET: ${{ runner.temp }}/stet-bin/stet
      run: '"$GITHUB_ACTION_PATH/scripts/action" build'
    # Saved at once, since a review that fails the job would skip a save at its end.
    - name: Save the binary
      if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/stet-bin
        key: ${{ steps.build.outputs.key }}
    # A run on a push only fills the cache, which pull requests can read from their base branch but not from each other.
    - name: Review
      if: github.event_name != 'push'
      shell: bash
      env:
        STET: ${{ runner.temp }}/stet-bin/stet
        GITHUB_TOKEN: ${{ inputs.github-token }}
        PULL: ${{ inputs.pull-request }}
        POST: ${{ inputs.post }}
        FAIL_ON: ${{ inputs.fail-on }}
        PROVIDER: ${{ inputs.provider }}
        MAX_COST: ${{ inputs.max-cost }}
        INSTRUCTIONS: ${{ inputs.instructions }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: '"$GITHUB_ACTION_PATH/scripts/action" review'
