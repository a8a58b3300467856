//go:build integration

package integration

import "testing"

// awkward is the same in Python and in the shell.
const awkward = `[{'texts': ['no', 'NO', 'y', 'on', '~', 'null', '', ' ', '007', '1_000', '1:30', '0x1F', '.5', '.inf',
	'2025-01-31', '=', '<<', '- a', 'a: b', 'a #b', 'a:', "it's", '"', 'é😀', 'a\nb', 'a\n', 'a\n\n', '\n', ' a\n b', 'a \nb',
	'a\tb', 'a\rb', '\x00\x1b\x7f\x85\u2028\ufeff', '---', 'a\n---\nb', 'word ' * 40, '@a', '*a', '&a', '!a', '%a', '[a]']},
	{'numbers': [0, -7, 2**62, 0.1, -2.0, 1e22, 5e-324, float('inf')], 'truth': [True, False]},
	{'day': datetime.date(2025, 1, 31), 'moment': datetime.datetime(2025, 1, 31, 1, 2, 3, 4),
	 'instant': datetime.datetime(2025, 1, 31, tzinfo=datetime.timezone(datetime.timedelta(hours=-5)))},
	{'table': {'a.b': {'': []}, 'list': [{'x': 1}, {'x': {}}]}, 'no': 1, 'last': [{'y': [[1], ['a']]}]}]`

const isRows = "args --all (| got: (list(got) == rows) |)"

func TestYAMLBothWays(t *testing.T) {
	x := newExchange(t)
	const rows = awkward + ` + [{'none': None, 'data': b'\xff' * 99, 1: 10**30}]`
	x.marceau("(" + rows + ") | each | to ours.yaml")
	x.expect(x.python("yaml", "rows = "+rows+`
print(yaml.safe_load(open('ours.yaml')) == rows)
yaml.safe_dump(rows, open('block.yaml', 'w'), allow_unicode=False)
yaml.safe_dump(rows, open('flow.yaml', 'w'), default_flow_style=True, width=30)
yaml.safe_dump_all(rows, open('documents.yaml', 'w'))
yaml.safe_dump([rows[3], {'again': rows[3]}], open('aliases.yaml', 'w'))`), "True")
	x.expect(x.marceau("rows = ("+rows+`)
		(['ours', 'block', 'flow', 'documents']) | each | args (| name: from (name + '.yaml') | `+isRows+` |)
		rows = ([rows[3], {'again': rows[3]}])
		from aliases.yaml | `+isRows), "True\nTrue\nTrue\nTrue\nTrue")
}

func TestPythonReadsOurTOML(t *testing.T) {
	x := newExchange(t)
	x.expect(x.marceau("rows = ("+awkward+`)
		(rows) | each | to all.toml
		(rows[3]) | to one.toml
		from all.toml | `+isRows), "True")
	x.expect(x.python("tomllib", "rows = "+awkward+`
print(tomllib.load(open('all.toml', 'rb')) == {'rows': rows}, tomllib.load(open('one.toml', 'rb')) == rows[3])`),
		"True True")
}

func TestXZAndZipWithPython(t *testing.T) {
	x := newExchange(t)
	x.marceau("gen 30000 > ours.xz\ngen 2 30000 >> ours.xz")
	x.expect(x.python("lzma, zipfile", `
print(lzma.open('ours.xz').read().split() == [b'%d' % n for n in range(30002)])
open('theirs.xz', 'wb').write(lzma.compress(b'n\n1\n', preset=9) + lzma.compress(b'2\n', check=lzma.CHECK_SHA256))
with zipfile.ZipFile('theirs.zip', 'w', zipfile.ZIP_DEFLATED) as archive:
    archive.mkdir('data')
    archive.writestr('data/f.yaml', 'n: 3')
    archive.writestr('__MACOSX/data/._f.yaml', 'x')`), "True")
	x.expect(x.marceau("from theirs.xz theirs.zip | (n)\ncat theirs.zip | from | (n)"), "1\n2\n3\n3")
}
