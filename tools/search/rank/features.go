package rank

import (
	"math"
	"slices"
)

// Feature is a named fact about a candidate or a line. Its value is 1 if it simply holds.
type Feature struct {
	Name  string
	Value float64
}

// Features is a sparse vector. The values of a name that is repeated add up.
type Features []Feature

// Value returns one feature with a real value.
func Value(name string, value float64) Features { return Features{{name, value}} }

// Is returns one feature that holds.
func Is(name string) Features { return Value(name, 1) }

// When returns one feature if it holds, and otherwise none.
func When(holds bool, name string) Features {
	if holds {
		return Is(name)
	}
	return nil
}

// Log returns the logarithm of a positive quantity, so that a score follows some power of it.
func Log(name string, quantity float64) Features { return Value(name, math.Log(quantity)) }

// Join returns the sum of vectors.
func Join(vectors ...Features) Features { return Features(nil).Plus(vectors...) }

// Plus returns the sum of this vector and others, and changes none of them.
func (f Features) Plus(others ...Features) Features {
	more := 0
	for _, other := range others {
		more += len(other)
	}
	if more == 0 {
		return f
	}
	sum := append(make(Features, 0, len(f)+more), f...)
	for _, other := range others {
		sum = append(sum, other...)
	}
	return sum
}

// Has reports whether a feature is present.
func (f Features) Has(name string) bool {
	return slices.ContainsFunc(f, func(feature Feature) bool { return feature.Name == name })
}

// Map returns the values by name, without those that are zero.
func (f Features) Map() map[string]float64 {
	values := make(map[string]float64, len(f))
	for _, feature := range f {
		if feature.Value != 0 {
			values[feature.Name] += feature.Value
		}
	}
	return values
}
