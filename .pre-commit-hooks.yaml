- id: proofmark
  name: Proofmark
  description: Verifies the commits that are about to be pushed.
  language: golang
  # The commit that is pushed need not be the one that is checked out.
  entry: sh -c 'exec proofmark verify --head "${PRE_COMMIT_TO_REF:-HEAD}" --cache "$@"' proofmark
  pass_filenames: false
  always_run: true
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0
