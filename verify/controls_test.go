package verify

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/replay"
)

func throughJSON[T any](t *testing.T, value T) (back T) {
	t.Helper()
	data, err := json.Marshal(value)
	scenariotest.Must(t, err)
	scenariotest.Must(t, json.Unmarshal(data, &back))
	return back
}

// lasting is what the controls showed, without the steps and the runners' words, which hold times.
func lasting(seen control.Observed) control.Observed {
	seen.Steps = nil
	for i := range seen.Old.Losses {
		seen.Old.Losses[i].Failure = ""
	}
	return seen
}

func TestLinesAreUnmeasuredWhenTheBudgetEndsBeforeThem(t *testing.T) {
	t.Parallel()
	testneed.Programs(t, "python3")
	ctx, must := t.Context(), scenariotest.Must
	in, err := read(ctx, Options{Repo: scenariotest.Build(t, "lines/gaps"), Base: scenario.Base, Head: scenario.Head})
	must(t, err)
	defer in.close()
	static, err := inspect(ctx, in)
	must(t, err)
	ran, err := execute(ctx, in, static.facts, func(ctx context.Context, b bench, head replay.Observed, budget control.Budget) (control.Observed, error) {
		design, err := planControls(ctx, b, head, budget)
		must(t, err)
		last := len(design.Controls) - 1
		early, err := control.Run(ctx, b.pool, design.Controls[:last], time.Hour)
		must(t, err)
		late, err := control.Run(ctx, b.pool, design.Controls[last:], 0)
		return control.Conclude(design, append(early, late...)), err
	})
	must(t, err)
	result := conclude(ctx, in, static, ran, reviewers(ctx, in), nil)
	isMeasured := func(line Line) bool { return line.State != LineUnmeasured || !strings.Contains(line.Why, "budget") }
	if result.Verdict != Pass || result.Proof != Partly || len(result.Findings) > 0 || len(result.Lines) == 0 || slices.ContainsFunc(result.Lines, isMeasured) {
		t.Errorf("%s and %s, with findings %+v and lines %+v", result.Verdict, result.Proof, result.Findings, result.Lines)
	}
}

func TestControlsGiveTheSameResultInAnyOrderAndThroughJSON(t *testing.T) {
	t.Parallel()
	testneed.Programs(t, "python3")
	for _, name := range []string{"proof/stub-beside-helper", "proof/early-return", "proof/python-new-parameter-tested"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, must := t.Context(), scenariotest.Must
			in, err := read(ctx, Options{Repo: scenariotest.Build(t, name), Base: scenario.Base, Head: scenario.Head})
			must(t, err)
			defer in.close()
			static, err := inspect(ctx, in)
			must(t, err)
			// Each order gets a sandbox of its own, as it would on another machine.
			conclude := func(arrange func([]control.Control) [][]control.Control) (seen control.Observed) {
				_, err := execute(ctx, in, static.facts, func(ctx context.Context, b bench, head replay.Observed, budget control.Budget) (control.Observed, error) {
					design, err := planControls(ctx, b, head, budget)
					must(t, err)
					var outcomes []control.Outcome
					for _, share := range arrange(design.Controls) {
						some, err := control.Run(ctx, b.pool, share, time.Hour)
						must(t, err)
						if len(share) == 1 {
							some = throughJSON(t, some)
						}
						outcomes = append(outcomes, some...)
					}
					seen = lasting(control.Conclude(design, outcomes))
					return control.Observed{}, nil
				})
				must(t, err)
				return seen
			}
			want := conclude(func(all []control.Control) [][]control.Control { return [][]control.Control{all} })
			got := conclude(func(all []control.Control) [][]control.Control {
				all = throughJSON(t, all)
				rand.New(rand.NewPCG(1, 3)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
				return slices.Collect(slices.Chunk(all, 1))
			})
			if want.Whole.Status == control.NotMeasured || !reflect.DeepEqual(got, want) {
				t.Errorf("shuffled:\n%+v\nin order:\n%+v", got, want)
			}
		})
	}
}
