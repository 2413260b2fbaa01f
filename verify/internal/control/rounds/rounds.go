// Package rounds decides which edits to switch on together, and which tests to run on them. To start a runner often
// costs more than its tests do, so edits that no test has in common share a run. It starts nothing itself.
package rounds

import (
	"maps"
	"slices"
)

// Test is the least that a runner can be told to run.
type Test int

// Round is one run. Without edits, it asks whether tests that have failed still pass on the code as it is.
type Round struct {
	Edits []int
	Tests []Test
	// Last says that its edits have passed every test that was likely to notice them.
	Last bool
}

// Ending is what a test did in a round. A test that did not report has none.
type Ending int

// Again withdraws what a test has shown so far, since it was not started in a way that works.
const (
	Passed Ending = iota + 1
	Failed
	Again
)

const (
	mostEdits = 16
	// FirstTests is how many tests an edit has to itself in one round.
	FirstTests = 4
	// betweenVouching bounds the rounds whose results are lost if the budget ends.
	betweenVouching = 12
)

// stage is how far the failure of one test has been confirmed.
type stage int

const (
	trying stage = iota
	failedOnce
	failedTwice
	noticed
)

type edit struct {
	id    int
	group string
	// first are the tests that are likely to notice, and rest the others that have yet to run.
	first, rest []Test
	reach       map[Test]bool
	stage       stage
	suspect     Test
	// alone says that it gave no answer in company, and doubt that one of its tests never gave any.
	alone, doubt bool
}

// Queue holds the edits that have been added. Its zero value is empty.
type Queue struct {
	edits []*edit
	byID  map[int]*edit
	// untilVouching is zero at first, so that tests which fail for another reason are found out soon.
	untilVouching int
}

// Add gives an edit more tests that may reach it. Two edits of one group are never on together, since one may hide the other.
func (q *Queue) Add(id int, group string, first, rest []Test) {
	e := q.byID[id]
	if e == nil {
		if q.byID == nil {
			q.byID = map[int]*edit{}
		}
		e = &edit{id: id, group: group, reach: map[Test]bool{}}
		q.edits, q.byID[id] = append(q.edits, e), e
	}
	isKnown := func(test Test) (known bool) {
		known, e.reach[test] = e.reach[test], true
		return known
	}
	for i, test := range slices.Concat(first, rest) {
		switch {
		case isKnown(test):
		case i < len(first):
			e.first = append(e.first, test)
		default:
			e.rest = append(e.rest, test)
		}
	}
}

// Shun says that some tests reach an edit, though it is not to be tried on them.
func (q *Queue) Shun(id int, tests []Test) {
	for _, test := range tests {
		q.byID[id].reach[test] = true
	}
}

// NoticedBy is the test that failed twice with an edit, and then passed without it.
func (q *Queue) NoticedBy(id int) (Test, bool) {
	if e := q.byID[id]; e != nil && e.stage == noticed {
		return e.suspect, true
	}
	return 0, false
}

// Unnoticed says whether every test of an edit has passed with it.
func (q *Queue) Unnoticed(id int) bool {
	e := q.byID[id]
	return e != nil && e.stage == trying && !e.doubt && len(e.first)+len(e.rest) == 0
}

// Next is false when nothing is left to ask.
func (q *Queue) Next() (Round, bool) {
	failed := map[Test]bool{}
	for _, e := range q.edits {
		if e.stage == failedTwice {
			failed[e.suspect] = true
		}
	}
	round := q.gather(false, nil)
	if len(failed) > 0 && (q.untilVouching <= 0 || len(round.Edits) == 0) {
		return Round{Tests: slices.Sorted(maps.Keys(failed))}, true
	}
	if len(round.Edits) == 0 {
		// What is left will most likely go unnoticed, and one run can show that of many edits.
		round = q.gather(true, nil)
	}
	return round, len(round.Edits) > 0
}

// After is a round of the same kind that need not wait for the given ones, since it has none of their edits.
func (q *Queue) After(earlier []Round) (Round, bool) {
	busy := map[int]bool{}
	for _, round := range earlier {
		for _, id := range round.Edits {
			busy[id] = true
		}
	}
	round := q.gather(earlier[0].Last, busy)
	return round, len(round.Edits) > 0
}

// Decides says whether a failure in a round can be an edit's second.
func (q *Queue) Decides(round Round) bool {
	return slices.ContainsFunc(round.Edits, func(id int) bool { return q.byID[id].stage == failedOnce })
}

func (e *edit) few() []Test {
	switch e.stage {
	case trying:
		return e.first[:min(len(e.first), FirstTests)]
	case failedOnce:
		return []Test{e.suspect}
	}
	return nil
}

func (e *edit) remaining() []Test {
	if e.stage != trying {
		return nil
	}
	return e.rest
}

// gather takes as many edits as go together. Except in a last round, no test that runs can reach two of them.
func (q *Queue) gather(last bool, busy map[int]bool) Round {
	round, testsOf := Round{Last: last}, (*edit).few
	if last {
		testsOf = (*edit).remaining
	}
	groups, running := map[string]bool{}, map[Test]bool{}
	var taken []*edit
	clashes := func(e *edit, tests []Test) bool {
		for test := range running {
			if e.reach[test] {
				return true
			}
		}
		return slices.ContainsFunc(taken, func(other *edit) bool {
			return slices.ContainsFunc(tests, func(test Test) bool { return other.reach[test] })
		})
	}
	for _, e := range q.edits {
		tests := testsOf(e)
		if len(tests) == 0 || busy[e.id] || groups[e.group] || e.alone && len(taken) > 0 || !last && clashes(e, tests) {
			continue
		}
		taken, round.Edits, groups[e.group] = append(taken, e), append(round.Edits, e.id), true
		for _, test := range tests {
			if !running[test] {
				running[test], round.Tests = true, append(round.Tests, test)
			}
		}
		if e.alone || len(taken) == mostEdits {
			break
		}
	}
	return round
}

// Record takes in how a round's tests ended.
func (q *Queue) Record(round Round, endings map[Test]Ending) {
	if len(round.Edits) == 0 {
		q.vouch(endings)
		return
	}
	q.untilVouching--
	reaching := map[Test]int{}
	for _, id := range round.Edits {
		for test := range endings {
			if q.byID[id].reach[test] {
				reaching[test]++
			}
		}
	}
	moved := false
	for _, id := range round.Edits {
		moved = q.byID[id].record(round.Tests, endings, reaching) || moved
	}
	if moved {
		return
	}
	for _, id := range round.Edits {
		e := q.byID[id]
		if e.alone = true; len(round.Edits) == 1 {
			e.stage, e.doubt = trying, true
			e.forget(round.Tests...)
		}
	}
}

// record says whether it learned anything.
func (e *edit) record(tests []Test, endings map[Test]Ending, reaching map[Test]int) (moved bool) {
	if e.stage == failedOnce {
		switch endings[e.suspect] {
		case Failed:
			e.stage = failedTwice
		case Passed:
			e.stage = trying
		}
		return e.stage != failedOnce
	}
	var settled, shared []Test
	for _, test := range tests {
		switch {
		case !slices.Contains(e.first, test) && !slices.Contains(e.rest, test):
		case endings[test] == Passed:
			settled = append(settled, test)
		case endings[test] != Failed:
		case reaching[test] == 1 && e.stage == trying:
			e.stage, e.suspect, settled = failedOnce, test, append(settled, test)
		default:
			shared = append(shared, test)
		}
	}
	e.forget(slices.Concat(settled, shared)...)
	e.first = append(e.first, shared...)
	return len(settled)+len(shared) > 0
}

func (e *edit) forget(tests ...Test) {
	gone := map[Test]bool{}
	for _, test := range tests {
		gone[test] = true
	}
	e.first = slices.DeleteFunc(e.first, func(test Test) bool { return gone[test] })
	e.rest = slices.DeleteFunc(e.rest, func(test Test) bool { return gone[test] })
}

// vouch settles the failures that came twice. A test that does not pass without any edit can show nothing more.
func (q *Queue) vouch(endings map[Test]Ending) {
	q.untilVouching = betweenVouching
	var unsound []Test
	for _, e := range q.edits {
		switch {
		case e.stage != failedTwice:
		case endings[e.suspect] == Passed:
			e.stage = noticed
		case endings[e.suspect] == Again:
			e.stage, e.first = trying, append([]Test{e.suspect}, e.first...)
		default:
			unsound = append(unsound, e.suspect)
		}
	}
	for _, e := range q.edits {
		if e.stage != noticed && slices.ContainsFunc(unsound, func(test Test) bool { return e.reach[test] }) {
			if e.doubt = true; slices.Contains(unsound, e.suspect) {
				e.stage = trying
			}
			e.forget(unsound...)
		}
	}
}
