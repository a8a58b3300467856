//go:build integration

package integration

import "testing"

// everyType has nulls at every level, and columns of few values and of many.
const everyType = `create table t as select
	i,
	nullif(i % 3, 0) = 1 as truth,
	(i % 200 - 100)::tinyint as tiny, (i * 7919 % 60000)::usmallint as small, (4294967295 - i)::uinteger as unsigned,
	(18446744073709551615 - i)::ubigint as huge, nullif(i * i * 104729 - 9000000000000, -9000000000000) as wide,
	(i / 8)::float as single, nullif(i % 11, 0) * i / 7 as double,
	(i / 100 - 50)::decimal(8, 2) as price, (-i / 3)::decimal(17, 4) as amount,
	(i::hugeint * 1000000000000000000)::decimal(30, 5) + 0.00001 as fortune,
	nullif('town ' || i % 5, 'town 0') as town, 'é' || md5(i::text) as token, unhex(md5((i % 999)::text)) as blob,
	date '1969-06-01' + (i % 9000)::int as day, time '23:00:00' + to_microseconds(i * 1001) as clock,
	timestamp '1969-12-31 12:00:00' + to_microseconds(i * 10000019) as moment,
	(timestamp '2020-01-01' + to_milliseconds(i))::timestamp_ms as millis,
	(timestamp '2020-01-01' + to_microseconds(i))::timestamp_ns as nanos,
	to_days((i % 9)::int) + to_milliseconds(i) as span,
	case when i % 7 > 0 then [nullif(x, 2) for x in range(i % 4)] end as list,
	[case when x <> 1 then ['a' || y for y in range(x)] end for x in range(i % 5)] as lists,
	case when i % 6 > 0 then {a: nullif(i % 4, 0), b: {c: ['x' || i % 3], d: i % 2 = 0}} end as struct,
	[{k: x, tags: case when x > 0 then ['t'] end} for x in range(i % 3)] as structs,
	case when i % 5 > 0 then map(['k' || x for x in range(i % 3)], [nullif(x, 1) for x in range(i % 3)]) end as map
	from range(5000) rows(i);`

func TestParquetGoesThroughDuckDBUnchanged(t *testing.T) {
	for _, options := range []string{
		"compression uncompressed", "compression snappy", "compression gzip", "compression zstd", "compression brotli",
		"compression lz4_raw", "parquet_version v2", "parquet_version v2, dictionary_size_limit 0",
	} {
		t.Run(options, func(t *testing.T) {
			x := newExchange(t)
			x.duckDB(everyType + "copy t to 'theirs.parquet' (" + options + ", row_group_size 2048)")
			x.marceau("from theirs.parquet | to ours.parquet")
			x.expect(x.duckDB(`select count(*) from 'ours.parquet';
				select count(*) from (from 'theirs.parquet' except all from 'ours.parquet')`), "5000\n0")
			x.expect(x.marceau("from ours.parquet | group town n=(sum(wide)) | sort (town) | (f'{town}|{n}')"),
				x.duckDB("select coalesce(town, 'None'), sum(wide) from 'theirs.parquet' group by town order by town"))
		})
	}
}

func TestParquetOfManyPagesAndRowGroups(t *testing.T) {
	x := newExchange(t)
	x.duckDB(`copy (select i, nullif(i % 30000, 5) as few, md5(i::text) as token, range(i % 6) as list
		from range(300000) rows(i)) to 'theirs.parquet' (row_group_size 200000)`)
	x.marceau("from theirs.parquet | to ours.parquet\nfrom ours.parquet | to again.parquet")
	x.expect(x.duckDB(`select count(distinct row_group_id) from parquet_metadata('again.parquet');
		select count(*) from (from 'theirs.parquet' except all from 'again.parquet')`), "3\n0")
}

func TestParquetValuesFromDuckDB(t *testing.T) {
	x := newExchange(t)
	x.duckDB(`copy (select true as truth, (-128)::tinyint as tiny, 18446744073709551615::ubigint as huge,
		0.5::float as single, '-inf'::double as low, -1.50::decimal(4, 2) as price,
		-12345678901234567890.123::decimal(38, 3) as debt, '007' as code, '\xff\x00'::blob as blob,
		date '0001-01-01' as day, time '01:02:03.000004' as clock, timestamp '1969-12-31 23:59:59.5' as moment,
		'2024-03-01 12:00:00+02'::timestamptz as instant, interval 90 minutes as span,
		'00112233-4455-6677-8899-aabbccddeeff'::uuid as id, 'b'::enum('a', 'b') as choice, null::int as nothing,
		[[1], [], null] as lists, {x: 1, y: {z: null}} as struct, map {1: 'a'} as map) to 'f.parquet'`)
	x.expect(x.marceau("from f.parquet"+showCells), `
truth True
tiny -128
huge 18446744073709551615
single 0.5
low -inf
price Decimal('-1.50')
debt Decimal('-12345678901234567890.123')
code '007'
blob b'\xff\x00'
day datetime.date(1, 1, 1)
clock datetime.time(1, 2, 3, 4)
moment datetime.datetime(1969, 12, 31, 23, 59, 59, 500000)
instant datetime.datetime(2024, 3, 1, 10, 0, tzinfo=datetime.timezone.utc)
span datetime.timedelta(seconds=5400)
id '00112233-4455-6677-8899-aabbccddeeff'
choice 'b'
nothing None
lists [[1], [], None]
struct {'x': 1, 'y': {'z': None}}
map {1: 'a'}`)
}

func TestParquetValuesThatTheShellLacksAreWarnedOf(t *testing.T) {
	x := newExchange(t)
	x.duckDB(`copy (select '2020-01-01 00:00:00.123456789'::timestamp_ns as fine, 'infinity'::date as never,
		date '12000-01-02' as far, interval 14 months as term, map {[1]: 2} as keyed) to 'f.parquet'`)
	x.expect(x.marceau("from f.parquet"+showCells, `"fine" has nanoseconds`, `"never" has dates`, `"far" has dates`,
		`"term" has intervals with months`, `"keyed" has maps`), `
fine datetime.datetime(2020, 1, 1, 0, 0, 0, 123456)
never 'infinity'
far '12000-01-02'
term interval(months=14, days=0, milliseconds=0)
keyed [([1], 2)]`)
}

func TestDuckDBSeesOurTypes(t *testing.T) {
	x := newExchange(t)
	x.marceau(`(o(n=1, x=1.5, big=10**20, price=decimal.Decimal('-0.05'), text='é', data=b'\x00', truth=True,
		day=datetime.date(2025, 1, 31), moment=datetime.datetime(2025, 1, 31, 1, 2, 3, 4),
		instant=datetime.datetime(2025, 1, 31, tzinfo=datetime.timezone.utc), clock=datetime.time(1, 2),
		list=[1, None], record=o(a='x'), counts={'a': 1}, mixed={'a': 1, 'b': 'x'}, nothing=None)) | to f.parquet
		from f.parquet | select (False) | to empty.parquet`)
	x.expect(x.duckDB("select column_name, column_type from (describe from 'f.parquet')"), `
n|BIGINT
x|DOUBLE
big|DECIMAL(38,0)
price|DECIMAL(18,2)
text|VARCHAR
data|BLOB
truth|BOOLEAN
day|DATE
moment|TIMESTAMP
instant|TIMESTAMP WITH TIME ZONE
clock|TIME
list|BIGINT[]
record|STRUCT(a VARCHAR)
counts|MAP(VARCHAR, BIGINT)
mixed|STRUCT(a BIGINT, b VARCHAR)
nothing|VARCHAR`)
	x.expect(x.duckDB(`select big, price, moment, epoch(instant) from 'f.parquet' where "nothing" is null;
		select count(price) from 'empty.parquet'`),
		"100000000000000000000|-0.05|2025-01-31 01:02:03.000004|1738281600.0\n0")
}
