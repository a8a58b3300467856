//go:build integration

package integration

import (
	"strings"
	"testing"
)

func TestSheetsFromOpenpyxl(t *testing.T) {
	for name, setup := range map[string]string{
		"1900": "", "1904": "book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904",
		"ISO dates": "book.iso_dates = True",
	} {
		t.Run(name, func(t *testing.T) {
			x := newExchange(t)
			x.python("openpyxl", "book = openpyxl.Workbook()\n"+setup+`
sheet = book.active
sheet.append(['Stock in March'])
sheet.append([])
sheet.append(['n', 'x', 'text', 'zip', 'truth', 'day', 'moment', 'clock', 'gap', 'share'])
sheet.append([-3, 0.1, ' a & <b>\né ', 123, True, datetime.date(1999, 12, 31),
    datetime.datetime(2024, 2, 29, 23, 59, 59), datetime.time(6, 30), None, 0.25])
sheet['D4'].number_format = '00000'
sheet['J4'].number_format = '0.0% "of days"'
book.create_sheet('Empty')
book.save('f.xlsx')`)
			x.expect(x.marceau("from f.xlsx"+showCells+"\nfrom --sheet Empty f.xlsx"), `
n -3
x 0.1
text ' a & <b>\né '
zip '00123'
truth True
day datetime.date(1999, 12, 31)
moment datetime.datetime(2024, 2, 29, 23, 59, 59)
clock datetime.time(6, 30)
gap None
share 0.25`)
		})
	}
}

func TestSheetsWithGapsFormulasAndNeighbours(t *testing.T) {
	x := newExchange(t)
	x.python("openpyxl", `
book = openpyxl.Workbook()
sheet = book.active
sheet['C2'], sheet['D2'], sheet['E2'] = 'a', 'b', 'c'
sheet['C3'], sheet['E3'] = 1, '=C3*2'
sheet['D900'], sheet['E900'] = datetime.timedelta(hours=30), '#N/A'
other = book.create_sheet('Über & co')
other.append(['n', 'word'])
for n in range(30000):
    other.append([n, 'word%d' % (n % 7000)])
book.save('f.xlsx')`)
	x.expect(x.marceau("from f.xlsx | (repr((a, b, c)))", "also data in 'Über & co'", "E3 has a formula",
		"E900 holds an error"),
		"(1, None, None)\n(None, datetime.timedelta(days=1, seconds=21600), '#N/A')")
	x.expect(x.marceau("from --sheet 'Über & co' f.xlsx | select (word == f'word{n % 7000}') | red count"), "30000")
}

func TestOpenpyxlReadsOurSheets(t *testing.T) {
	x := newExchange(t)
	x.marceau(`(o(n=-3, x=0.1, long=10**15 + 1, price=decimal.Decimal('1.25'), formula='=1+1', code='007',
		text=' a & <b>\r\né ', truth=False, gap=None, day=datetime.date(1900, 1, 1),
		moment=datetime.datetime(2024, 2, 29, 23, 59, 59, 250000), clock=datetime.time(6, 30),
		span=datetime.timedelta(hours=30), list=[1, 'a'])) | to --sheet 'Q1 & Q2' f.xlsx`)
	for _, mode := range []string{"False", "True"} {
		want := `
Q1 & Q2
n n -3
x n 0.1
long s '1000000000000001'
price n 1.25
formula s '=1+1'
code s '007'
text s ' a & <b>\r\né '
truth b False
gap n None
day d datetime.datetime(1900, 1, 1, 0, 0)
moment d datetime.datetime(2024, 2, 29, 23, 59, 59, 250000)
clock d datetime.time(6, 30)
span d datetime.timedelta(days=1, seconds=21600)
list s '[1, "a"]'`
		if mode == "True" { // When it streams, openpyxl knows no lengths of time.
			want = strings.Replace(want, "timedelta(days=1, seconds=21600)", "datetime(1900, 1, 1, 6, 0)", 1)
		}
		x.expect(x.python("openpyxl", "sheet = openpyxl.load_workbook('f.xlsx', read_only="+mode+`).active
print(sheet.title)
for heading, cell in zip(*sheet.rows):
    print(heading.value, cell.data_type, repr(cell.value))`), want)
	}
}
