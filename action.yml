name: stilltrue guard
description: Says what a change puts at risk, in the job's summary and beside the lines concerned.

inputs:
  since:
    description: The ref to compare with. The default is the branch that the change is meant for.
    default: ""
  fail-on:
    description: The kinds of remark that fail the step, separated by commas. Leave empty for none.
    default: broken,contradicts
  root:
    description: The folder of the project.
    default: .

outputs:
  executable:
    description: The path of the `stilltrue` command, for later steps.
    value: ${{ steps.install.outputs.executable }}

# Every value reaches a script through `env`, so a branch's name is never read as shell code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false
    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        environment="$RUNNER_TEMP/stilltrue"
        programs="$environment/bin"
        if [ "$RUNNER_OS" = Windows ]; then programs="$environment/Scripts"; fi
        "$PYTHON" -I -m venv "$environment"
        "$programs/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "executable=$programs/stilltrue" >> "$GITHUB_OUTPUT"
    - id: guard
      shell: bash
      env:
        STILLTRUE: ${{ steps.install.outputs.executable }}
        SINCE: ${{ inputs.since || github.event.merge_group.base_sha }}
        FAIL_ON: ${{ inputs.fail-on }}
        ROOT: ${{ inputs.root }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        BEFORE_PUSH: ${{ github.event.before }}
      run: |
        if [ -n "$SINCE" ]; then
          since="$SINCE"
        elif [ -n "$GITHUB_BASE_REF" ]; then
          since="origin/$GITHUB_BASE_REF"
        elif [ -n "$DEFAULT_BRANCH" ] && [ "$GITHUB_REF" != "refs/heads/$DEFAULT_BRANCH" ]; then
          since="origin/$DEFAULT_BRANCH"
        elif [ -n "${BEFORE_PUSH//0/}" ]; then
          since="$BEFORE_PUSH"
        else
          since=HEAD # a first push, or an event that brings no change
        fi
        "$STILLTRUE" guard --format=github --since="$since" --fail-on="$FAIL_ON" --root="$ROOT"
