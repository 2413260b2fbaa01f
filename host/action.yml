name: Proofmark with the job's own tools
description: >-
  Verifies a pull request on the runner itself, with the toolchains and caches that earlier steps set up. That is no security
  boundary, so a fork's code is never run.

inputs:
  github-token:
    description: Fetches the commits and posts the result, as for the container action. It is in no command's environment.
    required: false
    default: ${{ github.token }}
  pull-request:
    description: The number of the pull request to verify on workflow_dispatch.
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
    description: In a matrix, the part of the changed lines that this job measures, as in 2/4.
    required: false
  merge:
    description: A folder in the workspace that holds the result.json of every shard.
    required: false
  binary:
    description: The path of a proofmark program. Without one, it is built from this action's source with the runner's Go and C compiler.
    required: false

outputs:
  verdict:
    description: pass, blocked or unverified.
    value: ${{ steps.verify.outputs.verdict }}
  result-file:
    description: The path of result.json, relative to the workspace.
    value: ${{ steps.verify.outputs.result-file }}

runs:
  using: composite
  steps:
    - if: inputs.binary == ''
      shell: bash
      # The job's own Go settings are for its project, and its Go may be older than Proofmark's.
      run: |
        command -v go >/dev/null || { echo '::error::Proofmark is built with Go; add actions/setup-go, or give the input "binary"'; exit 2; }
        env -u GOOS -u GOARCH GOFLAGS= GOWORK=off GOTOOLCHAIN=auto CGO_ENABLED=1 \
          go -C "$GITHUB_ACTION_PATH/.." build -trimpath -buildvcs=false -o "$RUNNER_TEMP/proofmark-action" ./cmd/proofmark
    - id: verify
      shell: bash
      env:
        PROOFMARK_TOKEN: ${{ inputs.github-token }}
        PROOFMARK_BINARY: ${{ inputs.binary }}
        PROOFMARK_PULL_REQUEST: ${{ inputs.pull-request }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
      # With exec, no process is left whose environment holds the token.
      run: |
        exec env -u PROOFMARK_TOKEN -u GITHUB_TOKEN -u GH_TOKEN -u INPUT_GITHUB-TOKEN "INPUT_PULL-REQUEST=$PROOFMARK_PULL_REQUEST" \
          "${PROOFMARK_BINARY:-$RUNNER_TEMP/proofmark-action}" action --host <<<"$PROOFMARK_TOKEN"
