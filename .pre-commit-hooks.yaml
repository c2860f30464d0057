- id: patchpilot-verify
  name: patchpilot verify
  description: Run the tests, and name what the commit does to those that were there.
  entry: patchpilot verify
  language: golang
  pass_filenames: false
  always_run: true # a commit that only deletes tests has no files to pass
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: patchpilot-verify-installed
  name: patchpilot verify
  description: The same, with the patchpilot that is on PATH.
  entry: patchpilot verify
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
