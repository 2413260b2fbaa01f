// Package fuzztest holds what every fuzz target asks of its parser. Go's fuzzer itself fails an input that panics or
// takes ten seconds.
package fuzztest

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

// Read parses a text, and fails the test if a second reading differs or a line number lies outside the text.
func Read[T any](t *testing.T, text string, parse func(text string) (T, error)) (T, error) {
	t.Helper()
	read, err := parse(text)
	if again, errAgain := parse(text); !reflect.DeepEqual(again, read) || !reflect.DeepEqual(errAgain, err) {
		t.Fatalf("%q\n gives %+v, %v\n then %+v, %v", text, read, err, again, errAgain)
	}
	last := 1 + strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
	eachLine(reflect.ValueOf(read), func(line int) {
		if line < 0 || line > last {
			t.Fatalf("%q has no line %d, but gives %+v", text, line, read)
		}
	})
	return read, err
}

// File is Read for a file that people save: CRLF line ends and a byte order mark must change nothing.
func File[T any](t *testing.T, text string, parse func(text string) (T, error)) (T, error) {
	t.Helper()
	read, err := Read(t, text, parse)
	if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\ufeff") {
		return read, err
	}
	for _, saved := range []string{strings.ReplaceAll(text, "\n", "\r\n"), "\ufeff" + text} {
		if other, otherErr := parse(saved); (otherErr == nil) != (err == nil) || err == nil && !reflect.DeepEqual(other, read) {
			t.Fatalf("%q gives %+v, %v\n%q gives %+v, %v", text, read, err, saved, other, otherErr)
		}
	}
	return read, err
}

// eachLine visits every number that is in a field named "line".
func eachLine(value reflect.Value, visit func(line int)) {
	switch value.Kind() {
	case reflect.Pointer:
		eachLine(value.Elem(), visit)
	case reflect.Slice, reflect.Map:
		for _, item := range value.Seq2() {
			eachLine(item, visit)
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Field(i); field.CanInt() && strings.EqualFold(value.Type().Field(i).Name, "line") {
				visit(int(field.Int()))
			} else {
				eachLine(field, visit)
			}
		}
	default:
	}
}
