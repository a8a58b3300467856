package datetime

import "sync/atomic"

const daysPerPage = 256

// boxedDays has the dates that tables have held.
var boxedDays [MaxOrdinal/daysPerPage + 1]atomic.Pointer[[daysPerPage]any]

// mostPages bounds their memory, at some centuries' worth.
const mostPages = 512

var pages atomic.Int32

// Boxed gives the date in a box that it shares. A column of those needs no allocation, and stays in the cache.
func (d Date) Boxed() any {
	place := &boxedDays[d.Ordinal/daysPerPage]
	page := place.Load()
	if page == nil {
		if pages.Load() >= mostPages {
			return d
		}
		pages.Add(1)
		page = new([daysPerPage]any)
		for i := range page {
			page[i] = Date{d.Ordinal/daysPerPage*daysPerPage + i}
		}
		place.Store(page)
	}
	return page[d.Ordinal%daysPerPage]
}

// AppendISO appends what ISO gives.
func (d Date) AppendISO(text []byte) []byte {
	year, month, day := d.parts()
	text = appendPair(appendPair(text, year/100), year%100)
	return appendPair(append(appendPair(append(text, '-'), month), '-'), day)
}

// AppendISO appends what ISO gives.
func (d DateTime) AppendISO(text []byte) []byte {
	text = append(d.Date.AppendISO(text), 'T')
	if d.Time.Zone != nil || d.Time.microsecond() != 0 {
		return append(text, d.isoClock("auto")...)
	}
	text = append(appendPair(text, d.Time.hour()), ':')
	return appendPair(append(appendPair(text, d.Time.minute()), ':'), d.Time.second())
}

func appendPair(text []byte, n int) []byte { return append(text, '0'+byte(n/10), '0'+byte(n%10)) }
