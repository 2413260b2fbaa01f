package bench

import "github.com/proofmark/proofmark/internal/scenario/scenariotest"

// files holds texts by path.
type files map[string]string

type history = scenariotest.History

var git = scenariotest.Git
