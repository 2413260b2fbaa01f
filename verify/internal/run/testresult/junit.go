package testresult

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"regexp"

	"golang.org/x/net/html/charset"
)

type junitProblem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

var (
	exceptionType = regexp.MustCompile(`(Error|Exception)$`)
	assertionType = regexp.MustCompile(`(?i)assert|expect|fail`)
)

// namesCrash is for the writers, such as Gradle, that call any exception a failure and tell them apart by type.
func (p junitProblem) namesCrash() bool {
	return p.Type != "Error" && exceptionType.MatchString(p.Type) && !assertionType.MatchString(p.Type)
}

type junitSuite struct {
	Name   string       `xml:"name,attr"`
	Suites []junitSuite `xml:"testsuite"`
	Cases  []struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		Failure *junitProblem `xml:"failure"`
		Error   *junitProblem `xml:"error"`
		Skipped *junitProblem `xml:"skipped"`
	} `xml:"testcase"`
}

// MaxJUnitBytes is the size of a JUnit file.
const MaxJUnitBytes = 64 << 20

// CheckJUnit says which limit a JUnit file is past, if any. It leaves other faults to ParseJUnit.
func CheckJUnit(data []byte) error {
	if len(data) > MaxJUnitBytes {
		return fmt.Errorf("a JUnit file is larger than the limit of %d MiB", MaxJUnitBytes>>20)
	}
	decoder := junitDecoder(data)
	for depth := 0; depth <= MaxDepth; {
		switch token, _ := decoder.Token(); token.(type) {
		case nil:
			return nil
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
	}
	return fmt.Errorf("a JUnit file nests deeper than the limit of %d levels", MaxDepth)
}

func junitDecoder(data []byte) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = charset.NewReaderLabel
	return decoder
}

// ParseJUnit reads a JUnit XML file. Other XML holds no tests.
func ParseJUnit(data []byte) (Report, error) {
	var root junitSuite
	if err := junitDecoder(data).Decode(&root); err != nil {
		return Report{}, fmt.Errorf("read JUnit XML: %w", err)
	}
	return Merge(Report{Tests: root.tests(nil)}), nil
}

func (s junitSuite) tests(tests []Test) []Test {
	for _, c := range s.Cases {
		if c.Name == "" {
			continue
		}
		test := Test{Runner: JUnit, Suite: cmp.Or(c.Class, s.Name), Name: c.Name, Status: Passed}
		if problem := cmp.Or(c.Failure, c.Error); c.Skipped != nil {
			test.Status = Skipped
		} else if problem != nil {
			test.Status, test.Detail = Failed, problem.Type+"\n"+problem.Message+"\n"+problem.Text
			test.Cause = Crash
			if c.Failure != nil && !c.Failure.namesCrash() {
				test.Cause = Assertion
			}
		}
		tests = append(tests, test)
	}
	for _, inner := range s.Suites {
		tests = inner.tests(tests)
	}
	return tests
}
