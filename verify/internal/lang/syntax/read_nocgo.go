//go:build !cgo

package syntax

import _ "unsafe" // For go:linkname.

// Without cgo this names a symbol that nothing defines. So go vet works for any system, and the linker refuses to make
// a program that could read no source.
//
//go:linkname read Proofmark_needs_a_C_compiler.Install_one_and_set_CGO_ENABLED_to_1
func read(request) reply
