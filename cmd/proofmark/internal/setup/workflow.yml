name: Proofmark
on:
  pull_request:
    branches: [main] # the protected branches, so that no other base can turn a commit green
    types: [opened, synchronize, reopened, edited]
  merge_group:
  workflow_dispatch:
    inputs:
      pull-request:
        description: The number of the pull request to verify again
        required: true
permissions:
  contents: read
  checks: write
  pull-requests: write
  actions: write
concurrency:
  group: proofmark-${{ github.event_name }}-${{ github.event.pull_request.number || inputs.pull-request || github.ref }}
  cancel-in-progress: true
jobs:
  proofmark:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: OWNER/proofmark@REF
