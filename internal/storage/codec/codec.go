// Package codec is the one encoding of values and rows, for stored streams, sort
// spills, workspaces and remote workers. docs/workspaces.md gives the format.
//
// A value is first made plain: scalars, and arrays that start with a kind. The
// CBOR library turns that into bytes and back.
package codec

import (
	"errors"
	"sync"

	"github.com/fxamacker/cbor/v2"

	"marceau/internal/value"
)

// MaxSize is the most bytes that one row or value may take.
const MaxSize = 256 << 20

// ErrDamaged is the cause of a failure to decode bytes that no Encoder wrote.
var ErrDamaged = errors.New("the data is damaged")

// Options is what may be encoded or decoded besides data. With the zero Options
// neither touches a session, so decoding needs no lock.
type Options struct {
	// Session allows code: functions and pipelines as source with what they have
	// captured, and modules, builtins and types by name. Globals are not
	// included. The caller holds the session's lock.
	Session value.Host
	// Keeper is offered each value that is not data, before Session is tried.
	Keeper Keeper
	// Classes, unless nil, makes decoded classes of named tuples one where they are alike.
	Classes map[string]*value.TupleClass
	// ForExport reads the metadata of each File, for a reader on another machine or at a later time.
	ForExport bool
}

// Keeper holds values that stay out of the bytes, where a ticket stands for each.
type Keeper interface {
	Keep(v any) (ticket int, ok bool)
	Kept(ticket int) (v any, ok bool)
}

// The kinds that are common enough to have numbers. All others have names.
const (
	tupleKind = iota
	listKind
	dictKind
	recordKind
	namedKind      // A class's slot, and the items.
	firstNamedKind // A slot, the class that it holds from now on, and the items.
	keptKind
	originKind // A row's value, its line and, if that has changed, its file.
)

// classSlots is how many classes of named tuples a stream remembers.
const classSlots = 256

var encoding = sync.OnceValue(func() cbor.UserBufferEncMode {
	return must(cbor.EncOptions{
		NaNConvert: cbor.NaNConvertNone, InfConvert: cbor.InfConvertNone, NilContainers: cbor.NilContainerAsEmpty,
	}.UserBufferEncMode())
})

var decoding = sync.OnceValue(func() cbor.DecMode {
	const wrappers = 4 // An origin, a big integer's tag and the like.
	return must(cbor.DecOptions{
		MaxNestedLevels: value.MaxNesting + wrappers, MaxArrayElements: MaxSize / value.ItemSize,
		IndefLength: cbor.IndefLengthForbidden, UTF8: cbor.UTF8DecodeInvalid,
		IntDec: cbor.IntDecConvertSignedOrBigInt, BigIntDec: cbor.BigIntDecodePointer,
	}.DecMode())
})

func must[T any](mode T, err error) T {
	if err != nil {
		panic(err)
	}
	return mode
}
