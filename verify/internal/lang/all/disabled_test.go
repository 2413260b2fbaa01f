package all_test

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
)

func TestOnlyAnUnconditionalSkipDisables(t *testing.T) {
	t.Parallel()
	for file, c := range map[string]struct{ off, on []string }{
		"a.go": {
			off: []string{
				`func TestA(t *testing.T) { t.Skip("later") }`,
				"func TestA(t *testing.T) {\n\tcases := []int{\n\t\t1,\n\t}\n\treset(cases)\n\tt.SkipNow()\n}",
			},
			on: []string{
				"func TestA(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n}",
				"func TestA(t *testing.T) {\n\tif ready() {\n\t\trun(t)\n\t\treturn\n\t}\n\tt.Skip()\n}",
				"func TestA(t *testing.T) {\n\t// t.Skip()\n}",
			},
		},
		"a.py": {
			off: []string{
				"    @unittest.skip('later')\n    def test_a(self): pass",
				"@pytest.mark.parametrize(\n    'a', [1]\n)\n@pytest.mark.skip\ndef test_a(a): pass",
				"def test_a(): pytest.skip()",
				"    def test_a(self):  # Why.\n        self.skipTest('later')",
				"  def test_a(self):\n    'Doc.'\n    with a:\n      b()\n    self.skipTest('later')",
			},
			on: []string{
				"@pytest.mark.skipif(a, reason='b')\ndef test_a(): pass",
				"@unittest.skipUnless(a, 'b')\ndef test_a(self): pass",
				"def test_a():\n  if a:\n    pytest.skip()",
				"    def test_a(self):\n        if a: self.skipTest('b')",
				"def test_a():\n    if a:\n        return b()\n    pytest.skip()",
				"@slow\ndef test_a():\n    @unittest.skip('inner')\n    def b(): pass",
			},
		},
		"a.js": {
			off: []string{
				"  it.skip('a', f)", "xit('a', f)", "test.todo('a')", "test.concurrent.skip.each([1])('a', f)",
				"test('a', { skip: true }, f)", "test('a', { timeout: 1, todo: 'later' }, f)", "it('a', function () {\n  this.skip();\n})",
			},
			on: []string{
				"it.skipIf(a)('a', f)", "test('a', { skip: !ready }, f)", "test('a', { skip: ready ? false : 'no' }, f)",
				"test('a', () => run({ skip: true }))", "test('a', (t) => { if (a) t.skip(); })", "test('it.skip(', f)",
			},
		},
		"A.java": {
			off: []string{
				"  @Test\n  @Disabled(\"later\")\n  void a() {}", "@org.junit.Ignore @Test public void a() {}", "@Test(enabled = false) void a() {}",
				"@ParameterizedTest(name = \"a)\")\n@ValueSource(ints = {\n1})\n// Why.\n@Disabled\nvoid a(int b) {}",
			},
			on: []string{"@Test\n@DisabledOnOs(WINDOWS)\nvoid a() {}", "@Test\n// @Disabled\nvoid a() {}", "@Test void a() { b(\"@Ignore\"); }"},
		},
		"a.rs": {
			off: []string{"    #[test]\n    #[ignore]\n    fn a() {}"},
			on:  []string{"#[test]\n#[cfg_attr(windows, ignore)]\nfn a() {}", "#[test]\n// #[ignore]\nfn a() {}"},
		},
	} {
		language := lang.Set{all.Languages.For(file)}
		for want, texts := range map[bool][]string{true: c.off, false: c.on} {
			for _, text := range texts {
				if language.Matches(lang.Disabled, text) != want || language.Matches(lang.Disabled, strings.ReplaceAll(text, "\n", "\r\n")) != want {
					t.Errorf("disabled is not %v for\n%s", want, text)
				}
			}
		}
	}
}
