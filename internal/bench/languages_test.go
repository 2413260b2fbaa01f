package bench

import "runtime"

var golang = language{
	name: "go", lanes: runtime.NumCPU(),
	manifest: files{"go.mod": "module example.com/counts\n\ngo 1.22\n"},

	sourcePath: "{area}/{unit}.go", sourceHead: "package {area}\n",
	function: "\nfunc {name}(count int) int {\n\treturn {value}\n}\n",
	testPath: "{area}/{unit}_test.go", testHead: "package {area}\n\nimport (\n\t\"testing\"\n\t\"time\"\n)\n",
	test: "\nfunc Test{name}(t *testing.T) {\n\ttime.Sleep({wait} * time.Millisecond)\n" +
		"\tif got := {call}; got != {want} {\n\t\tt.Fatal(got)\n\t}\n}\n",
	call:   "{name}({value})",
	helper: "\nfunc twice(count int) int {\n\treturn 2 * count\n}\n", helped: "twice({call})",

	programPath: "main.go",
	programHead: "package main\n\nimport (\n\t\"fmt\"\n\t\"os\"\n\t\"strconv\"\n\n\t\"example.com/counts/{area}\"\n)\n\n" +
		"func main() {\n\tcount, err := strconv.Atoi(os.Args[1])\n\tif err != nil {\n\t\tpanic(err)\n\t}\n",
	programLine: "\tfmt.Println(\"{name}\", {area}.{name}(count))\n", programTail: "}\n",

	suite: "go test ./...", byHand: "go test -count=1 ./...", verification: "go vet ./... && go test -count=1 ./... && go run . 7",
	runProgram: "go run . 7", runTest: "go test ./{area} -run Test{name}", runFile: "go test ./{area}",
}

var python = language{
	name: "python", needs: []string{"python3"}, lanes: 1,
	manifest: files{"counts/__init__.py": "", "tests/__init__.py": ""},

	sourcePath: "counts/{unit}.py", sourceHead: "\"\"\"Counts of {unit}.\"\"\"\n",
	function: "\n\ndef {name}(count):\n    return {value}\n",
	testPath: "tests/test_{unit}.py", testHead: "import time\nimport unittest\n\nfrom counts import {unit}\n\n\nclass Tests(unittest.TestCase):",
	test:   "\n    def test_{name}(self):\n        time.sleep({wait} / 1000)\n        self.assertEqual({call}, {want})\n",
	call:   "{unit}.{name}({value})",
	helper: "\n    def twice(self, count):\n        return 2 * count\n", helped: "self.twice({call})",

	programPath: "counts/__main__.py", programHead: "import sys\n\nfrom counts import {unit}\n\n\ndef main(count):\n",
	programLine: "    print(\"{name}\", {unit}.{name}(count))\n", programTail: "\n\nmain(int(sys.argv[1]))\n",

	suite: "python3 -m unittest", byHand: "python3 -m unittest", verification: "python3 -m unittest -v",
	runProgram: "python3 -m counts 7",
	runTest:    "python3 -m unittest tests.test_{unit}.Tests.test_{name}", runFile: "python3 -m unittest tests.test_{unit}",
}

var node = language{
	name: "node", needs: []string{"node", "npm"}, lanes: max(1, runtime.NumCPU()-1),
	manifest: files{"package.json": `{"name": "counts", "type": "module", "scripts": {"test": "node --test"}}` + "\n"},

	sourcePath: "src/{unit}.js", sourceHead: "// Counts of {unit}.\n",
	function: "\nexport function {name}(count) {\n  return {value};\n}\n",
	testPath: "test/{unit}.test.js",
	testHead: "import assert from 'node:assert';\nimport test from 'node:test';\nimport { setTimeout } from 'node:timers/promises';\n" +
		"import * as {unit} from '../src/{unit}.js';\n",
	test:   "\ntest('{name}', async () => {\n  await setTimeout({wait});\n  assert.equal({call}, {want});\n});\n",
	call:   "{unit}.{name}({value})",
	helper: "\nfunction twice(count) {\n  return 2 * count;\n}\n", helped: "twice({call})",

	programPath: "bin/counts.js", programHead: "import * as {unit} from '../src/{unit}.js';\n\nfunction main(count) {\n",
	programLine: "  console.log('{name}', {unit}.{name}(count));\n", programTail: "}\n\nmain(Number(process.argv[2]));\n",

	suite: "npm test", byHand: "npm test", verification: "npm test && node bin/counts.js 7",
	runProgram: "node bin/counts.js 7",
	runTest:    "node --test --test-name-pattern={name} test/{unit}.test.js", runFile: "node --test test/{unit}.test.js",
}
