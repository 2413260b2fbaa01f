# Work done without a harness is welcome, and is still replayed.
evidence: optional
test: go test ./...
files:
  # The demo's repositories are embedded in the program.
  "cmd/proofmark/internal/demo/*.txtar": source
  "internal/{acttest,fakegithub,shiptest,testneed}": test
