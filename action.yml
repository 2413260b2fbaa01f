name: Proofmark
description: Verifies the plan, receipts and tests of a coding agent's pull request before it can merge.
branding:
  icon: check-square
  color: green

inputs:
  github-token:
    description: >-
      Fetches the commits and posts the result. Needs contents: read and pull-requests: read; with checks: write and
      pull-requests: write it also posts the check run and the comment, and with actions: write a dispatch re-runs the
      required job. The pull request's code never sees it.
    required: false
    default: ${{ github.token }}
  pull-request:
    description: >-
      The number of the pull request to verify on workflow_dispatch, by default the workflow's input of the same name.
      On other events it can only be the event's own.
    required: false
    default: ${{ github.event.inputs.pull-request }}
  comment:
    description: Whether to keep one comment with the report on the pull request, true or false.
    required: false
    default: "true"
  out:
    description: The folder in the workspace that receives the logs of the replay and result.json.
    required: false
    default: proofmark-evidence
  shard:
    description: >-
      In a matrix, the part of the changed lines that this job measures, as in 2/4. The job then posts nothing, and
      leaves its result.json for the job that merges.
    required: false
  merge:
    description: >-
      A folder in the workspace that holds the result.json of every shard, at any depth. The job then runs no tests: it
      joins those results and posts the verdict.
    required: false

outputs:
  verdict:
    description: pass, blocked or unverified. Only pass lets the step succeed.
  result-file:
    description: The path of result.json, relative to the workspace.

runs:
  using: docker
  image: Dockerfile
