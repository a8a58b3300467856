package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/parquet-go/parquet-go/deprecated"
	meta "github.com/parquet-go/parquet-go/format"

	"marceau/internal/stream/diag"
	"marceau/internal/types/decimal"
	"marceau/internal/value"
)

const (
	// The most digits that an int64 holds, that DuckDB and Spark read, and that Arrow reads.
	int64Digits, usualDigits, maxWrittenDigits = 18, 38, 76
	floatDigits                                = 17
)

// numbers is what a column's numbers need of its type.
type numbers struct {
	hasFloats, hasDecimals, hasNonFinite bool
	// These are of its ints.
	hasNegative, beyondFloat, beyondInt64, beyondUint64 bool
	// largest and smallest are the sizes of its floats and small ints, without zero.
	largest, smallest float64
	// whole and scale are the most digits before and after the point of its other numbers.
	whole, scale int
}

func (n *numbers) observe(v any) {
	switch v := v.(type) {
	case int:
		n.hasNegative = n.hasNegative || v < 0
		n.beyondFloat = n.beyondFloat || v > 1<<53 || v < -1<<53
		n.largest = max(n.largest, math.Abs(float64(v)))
	case float64:
		n.hasFloats = true
		if size := math.Abs(v); math.IsNaN(v) || math.IsInf(v, 0) {
			n.hasNonFinite = true
		} else if size != 0 {
			n.largest = max(n.largest, size)
			if n.smallest == 0 || size < n.smallest {
				n.smallest = size
			}
		}
	case *big.Int:
		n.beyondFloat = true
		n.beyondInt64 = true
		n.beyondUint64 = n.beyondUint64 || !v.IsUint64()
		n.whole = max(n.whole, len(new(big.Int).Abs(v).String()))
	case *decimal.Decimal:
		n.hasDecimals = true
		if !v.IsFinite() {
			n.hasNonFinite = true
			return
		}
		digits, exponent := v.Digits()
		n.whole, n.scale = max(n.whole, len(digits.String())+exponent), max(n.scale, -exponent)
	}
}

// storage picks a type that holds every one of the numbers exactly.
func (n *numbers) storage(path string) (storage, error) {
	switch {
	case n.hasDecimals:
	case n.hasFloats && !n.beyondFloat:
		return storage{physical: meta.Double, encode: func(data []byte, v any) []byte {
			return binary.LittleEndian.AppendUint64(data, math.Float64bits(value.ToFloat(v)))
		}}, nil
	case n.hasFloats:
	case !n.beyondInt64:
		return int64Storage(nil, none, func(v any) int { return v.(int) }), nil
	case !n.hasNegative && !n.beyondUint64:
		return int64Storage(&meta.IntType{BitWidth: 64}, deprecated.Uint64, func(v any) int {
			return int(unscaled(v, 0).Uint64())
		}), nil
	}
	return n.decimalStorage(path)
}

func (n *numbers) decimalStorage(path string) (storage, error) {
	whole, scale := max(n.whole, len(strconv.FormatFloat(n.largest, 'f', 0, 64))), n.scale
	if n.smallest != 0 {
		scale = max(scale, floatDigits-int(math.Floor(math.Log10(n.smallest))))
	}
	digits := whole + scale
	if digits > maxWrittenDigits || n.hasNonFinite {
		return storage{}, &diag.Error{Cause: fmt.Errorf("no Parquet type holds all the numbers of column %q", path),
			Hint: "make them all floats with float(), or text with str()"}
	}
	if digits <= int64Digits {
		annotation := &meta.DecimalType{Scale: int32(scale), Precision: int64Digits}
		return int64Storage(annotation, deprecated.Decimal, func(v any) int {
			return int(unscaled(v, scale).Int64())
		}), nil
	}
	precision, length := usualDigits, 16
	if digits > usualDigits {
		precision, length = maxWrittenDigits, 32
	}
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(8*length))
	return storage{physical: meta.FixedLenByteArray, length: length, converted: deprecated.Decimal,
		annotation: &meta.DecimalType{Scale: int32(scale), Precision: int32(precision)},
		encode: func(data []byte, v any) []byte {
			return append(data, new(big.Int).Mod(unscaled(v, scale), modulus).FillBytes(make([]byte, length))...)
		}}, nil
}

// unscaled is a number times ten to the scale, which is whole. A float counts as the digits that it shows.
func unscaled(v any, scale int) *big.Int {
	d, ok := v.(*decimal.Decimal)
	if !ok {
		d, _ = decimal.Parse(value.Str(v))
	}
	ratio := d.Ratio()
	n := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return n.Quo(n.Mul(n, ratio.Num()), ratio.Denom())
}
