# Copy this to .github/workflows/tests.yml. See ci.md.
name: Tests

on: pull_request

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }} # whose lines the annotations mark
          fetch-depth: 0 # the history holds the guilty commit
          persist-credentials: false

      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"

      - name: Install the project
        run: python -m pip install pytest -e .

      - name: Run the tests
        id: tests
        run: python -m pytest

      # A wheel needs no Go.
      - uses: actions/setup-go@v5
        if: failure() && steps.tests.outcome == 'failure' && !endsWith(vars.PATCHPILOT_SOURCE, '.whl')
        with:
          go-version: "1.26"
          cache: false

      - name: Install PatchPilot
        id: install
        if: failure() && steps.tests.outcome == 'failure'
        env:
          SOURCE: ${{ vars.PATCHPILOT_SOURCE }}
        run: |
          python -m venv "$RUNNER_TEMP/patchpilot"
          "$RUNNER_TEMP/patchpilot/bin/pip" install "${SOURCE:?set the variable PATCHPILOT_SOURCE to a wheel or a git+https URL}"

      - name: Find the cause and a patch
        if: failure() && steps.install.outcome == 'success'
        run: |
          patchpilot=$RUNNER_TEMP/patchpilot/bin/patchpilot
          trace=$RUNNER_TEMP/patchpilot.jsonl
          # The log quotes the tests, and the runner must not take that for commands.
          resume=$(python -c 'import secrets; print(secrets.token_hex())')
          echo "::stop-commands::$resume"
          status=0
          "$patchpilot" fix --headless --python python --max-time 5m --trace "$trace" 2>&1 || status=$?
          printf '\n::%s::\n' "$resume"
          # Status 1 only means that no patch was accepted.
          if [ "$status" -gt 1 ]; then exit "$status"; fi
          "$patchpilot" export "$trace" >> "$GITHUB_STEP_SUMMARY"
          "$patchpilot" export --format github "$trace"
