package rounds

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// play answers every round, and counts them.
func play(t *testing.T, q *Queue, end func(Round, Test) Ending) (rounds int) {
	t.Helper()
	for round, more := q.Next(); more; round, more = q.Next() {
		if rounds++; rounds > 10_000 {
			t.Fatal("the rounds do not end")
		}
		endings := map[Test]Ending{}
		for _, test := range round.Tests {
			if ending := end(round, test); ending != 0 {
				endings[test] = ending
			}
		}
		q.Record(round, endings)
	}
	return rounds
}

func failsIf(fails bool) Ending {
	if fails {
		return Failed
	}
	return Passed
}

func TestSharedRoundsGiveTheAnswersOfOneEditAtATime(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 14))
		var q Queue
		notices := map[int][]Test{}
		for edit := range 30 {
			var reach []Test
			for _, test := range random.Perm(20)[:1+random.IntN(12)] {
				if reach = append(reach, Test(test)); random.IntN(6) == 0 {
					notices[edit] = append(notices[edit], Test(test))
				}
			}
			few := random.IntN(len(reach) + 1)
			q.Add(edit, strconv.Itoa(edit%7), reach[:few], reach[few:])
		}
		crashed := false
		play(t, &q, func(round Round, test Test) Ending {
			// A failure may end its runner, so that the later tests do not report.
			if crashed = crashed && test != round.Tests[0]; crashed {
				return 0
			}
			fails := slices.ContainsFunc(round.Edits, func(edit int) bool { return slices.Contains(notices[edit], test) })
			crashed = fails && test%3 == 0
			return failsIf(fails)
		})
		for edit := range 30 {
			by, noticed := q.NoticedBy(edit)
			if noticed != (len(notices[edit]) > 0) || noticed && !slices.Contains(notices[edit], by) || q.Unnoticed(edit) == noticed {
				t.Fatalf("seed %d: edit %d is noticed (%v) by %d, and should be by one of %v", seed, edit, noticed, by, notices[edit])
			}
		}
	}
}

func TestEditsWithTestsOfTheirOwnShareTheirRounds(t *testing.T) {
	var q Queue
	for edit := range 10 {
		q.Add(edit, strconv.Itoa(edit), []Test{Test(edit)}, nil)
	}
	if rounds := play(t, &q, func(round Round, test Test) Ending { return failsIf(slices.Contains(round.Edits, int(test))) }); rounds != 3 {
		t.Errorf("%d rounds, want two with the edits and one without", rounds)
	}
}

func TestAFailureThatDoesNotFollowTheEditProvesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		endings   []Ending
		unnoticed bool
	}{
		"fails once":         {[]Ending{Failed, Passed}, true},
		"fails without it":   {[]Ending{Failed, Failed, Failed}, false},
		"was started amiss":  {[]Ending{Failed, Failed, Again, Passed}, true},
		"never has a result": {[]Ending{0}, false},
	} {
		var q Queue
		q.Add(1, "", []Test{0}, nil)
		left := c.endings
		play(t, &q, func(Round, Test) (next Ending) {
			next, left = left[0], left[1:]
			return next
		})
		if _, noticed := q.NoticedBy(1); noticed || q.Unnoticed(1) != c.unnoticed || len(left) > 0 {
			t.Errorf("%s: noticed %v, unnoticed %v, endings left %v", name, noticed, q.Unnoticed(1), left)
		}
	}
}
