name: CI
on:
  push:
    branches: [main]
  pull_request:
  merge_group:
permissions:
  contents: read
jobs:
  # What a hosted runner can do. Tests that need the stand-in images or ../shared skip here.
  portable:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version: 1.26.x
      - run: .ci/tools && .ci/packages
      - run: go mod tidy -diff
      # For another system cgo is off, which is enough for vet.
      - run: for system in linux darwin windows; do GOOS=$system go vet ./...; done
      - run: golangci-lint run ./...
      - run: go test -race ./...
      - run: go run ./cmd/proofmark demo

  # Everything, with no test skipped. A pull request's code never gets this machine before it is merged.
  full:
    if: github.event_name == 'push' && vars.FULL_CI_RUNNER != ''
    runs-on: ${{ vars.FULL_CI_RUNNER }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: ln -sfnT "${SHARED:?set the variable FULL_CI_SHARED}" ../shared
        env:
          SHARED: ${{ vars.FULL_CI_SHARED }}
      - run: .ci/run
