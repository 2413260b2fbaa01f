package redact

import "reflect"

// Fields redacts in place every plain string that a value holds, so that a field added later is covered too. It skips
// named string types, which are enums, and fields with the tag `redact:"-"`.
func Fields[T any](r Redactor, value *T) {
	r.walk(reflect.ValueOf(value))
}

func (r Redactor) walk(value reflect.Value) {
	switch kind := value.Kind(); {
	case kind == reflect.Pointer:
		r.walk(value.Elem())
	case kind == reflect.Slice:
		for i := range value.Len() {
			r.walk(value.Index(i))
		}
	case kind == reflect.Struct:
		for field, inner := range value.Fields() {
			if field.IsExported() && field.Tag.Get("redact") != "-" {
				r.walk(inner)
			}
		}
	case kind == reflect.String && value.Type() == reflect.TypeFor[string]():
		value.SetString(r.Text(value.String()))
	}
}
