name: Proofmark
on:
  pull_request:
    branches: [main]
    types: [opened, synchronize, reopened, edited]
  merge_group:
permissions:
  contents: read
  checks: write
  pull-requests: write
concurrency:
  group: proofmark-${{ github.ref }}
  cancel-in-progress: true
jobs:
  proofmark:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # The default branch's Proofmark judges, never the pull request's own copy.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      - uses: ./
