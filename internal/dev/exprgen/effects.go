package exprgen

// EffectModules lists what expressions with effects need imported, besides Modules.
var EffectModules = []string{"collections", "heapq", "random"}

// EffectGlobals defines what they change, and the functions that they call, besides Globals.
var EffectGlobals = [][2]string{
	{"log", "[]"},
	{"table", "{1: 2}"},
	{"seen", "set()"},
	{"heap", "[3]"},
	{"queue", "collections.deque([1, 2])"},
	{"counts", "collections.defaultdict(int)"},
	{"ticket", "itertools.count()"},
	{"few", "iter(range(25))"},
	{"cached", "functools.lru_cache(8)(lambda n: log.append(n) or (n if n < 2 else cached(n - 1) + cached(n - 2)))"},
	{"paths", "functools.cache(lambda a, b: log.append(b) or (a if a < 1 else paths(a - 1, b) + paths(a - 2, (a,))))"},
	{"plunge", "functools.cache(lambda n: table.__setitem__('depth', n) or plunge(n + 1))"},
	{"visit", "lambda n: 0 if n in seen or n > 12 else (seen.add(n) or 1 + sum(visit(n * j + 1) for j in (1, 2)))"},
	{"drain", "lambda n: log.append(n) or (next(few) if n < 1 else drain(n - 1))"},
	{"running", "lambda v, z=0: sum([(z := z + v) for _ in range(3) if not log.append(z)]) + z"},
	{"late", "lambda v: sum(w for i in range(3) if (i != v % 4 and (w := i + v)) or not log.append(i))"},
	{"sink", "lambda n: table.__setitem__('depth', n) or sum(sink(m) for m in map(abs, [n + 1]))"},
}

// State is an expression for everything that effects may have changed.
const State = "(log, table, seen, heap, queue, counts, next(ticket), next(few, None), cached.cache_info(), " +
	"random.random(), weights, codes, members)"

// No container grows while it is looped over, and what is stored is kept small, so these end soon too.
var effectTemplates = map[Type][]string{
	Int: {
		"(log.append($I) or $I)", "(log.append(($A, $S)) or len(log))", "log.pop()", "next(ticket)", "next(few)",
		"(table.__setitem__($I % 5, $I % 99) or table[$I % 5])", "table.setdefault(($I % 3, $S), $I % 99)",
		"table.get(($I % 3, $I % 2), $I)", "(table.__setitem__(($I % 3, $F), 1) or len(table))", "table.pop($I % 5)",
		"(weights.__setitem__($I, $I % 99) or $I)", "(weights.reverse() or weights[0])", "counts[$I % 4]",
		"(codes.__setitem__($I % 4, $I % 99) or $I)", "(heapq.heappush(heap, $I % 99) or heap[0])",
		"heapq.heappop(heap)",
		"(queue.append($I % 9) or queue.popleft())", "random.randrange($I % 9)", "random.randint($I % 3, 5)",
		"cached($I % 12)", "visit($I % 9)", "drain($I % 3)", "(print($I) or $I)", "(sink(0) if $I % 23 == 5 else 1)",
		"(log.extend(«$I for %I in »$L) or 1)", "(seen.update(«$A for %I in »$L) or len(seen))",
		"len(collections.Counter(«($I % 3, $S) for %I in »$L))", "($A).append($I)",
		"(lambda l: (l.append($I), l.pop(0), sum(l))[2])([$I, $I])",
		"(lambda t: log.append(t) or log.append(t) or log[-1] is log[-2])(($I, $I))",
		"(lambda l: sum(l.pop() for _ in l))(list($L))", "(lambda d: sum(d.pop(k) for k in d))({1: $I, 2: 0})",
		"(lambda b: (b.__setitem__($I % 4, $I % 300), b[$I % 4])[1])(bytearray(3))",
		"heapq.heappushpop(heap, $I % 99)", "heapq.heapreplace(heap, $I % 99)",
		"(lambda rs: sum(log.append(r.a) or r['b'] for r in rs))([o(a=$I, b=1), o(b=$I, a=$A), {'b': 2}])",
		"running($I)", "late($I)", "paths($I % 6, $A)", "paths($I % 4, b=$I)", "(plunge(0) if $I % 23 == 5 else 1)",
		"(queue.appendleft($I % 9) or queue.pop())", "sum(«$I for %I, %I in »dict(codes).items())",
		"sum(«$I for %I, %I in »zip(few, weights[:], $L))", "(lambda s: sum(s.add(-v) or v for v in s))({1, $I})",
	},
	Float: {"random.random()", "random.uniform($I, $F)", "(log.append($F) or $F)"},
	Bool: {"(seen.add(($I % 4, $I % 3)) or $B)", "(($I % 4, $I % 3) in seen)", "(members.add($I % 9) or $B)",
		"($A in table)"},
	Str:  {"(log.append($S) or $S)", "(seen.add($S) or $S)"},
	Loop: {"«(next(few) for %I in »$L)", "map(drain, range(2))", "«($I for %I in »iter(lambda: next(few) % 4, 0))"},
	Any:  {"log[-2:]", "o(a=$I, b=[$S]).b", "sorted(«($I for %I in »$L), key=lambda v: (log.append(v), -v)[1])"},
}

// WithEffects makes the generator write expressions that change values, and that print, too.
func (g *Generator) WithEffects() *Generator {
	g.effects = true
	return g
}
