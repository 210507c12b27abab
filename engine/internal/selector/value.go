package selector

import (
	"cmp"
	"math"
)

type kind uint8

const (
	// unknown is the value of an absent property, and as the type of an expression means any.
	unknown kind = iota
	boolean
	exact
	approximate
	characters
	byteString
)

func (k kind) numeric() bool { return k == exact || k == approximate }

type value struct {
	kind kind
	// single is set for an approximate number that is a float, and not a double.
	single bool
	number int64 // 1 for true
	real   float64
	// text also holds the bytes of an exact number that was written as pairs of hexadecimal digits.
	text string
}

type evaluator func(*View) value

func truth(b bool) value {
	if b {
		return value{kind: boolean, number: 1}
	}
	return value{kind: boolean}
}

func integer(n int64) value { return value{kind: exact, number: n} }
func text(s string) value   { return value{kind: characters, text: s} }

// promote is Java's numeric promotion, for two numbers that are not both exact: to floats, unless one is a double.
func promote(a, b value) (x, y float64, single bool) {
	single = (a.single || a.kind == exact) && (b.single || b.kind == exact)
	return a.float(single), b.float(single), single
}

func (v value) float(single bool) float64 {
	switch {
	case v.kind != exact:
		return v.real
	case single:
		return float64(float32(v.number))
	}
	return float64(v.number)
}

func (v value) spellsBytes() bool { return v.kind == byteString || v.kind == exact && v.text != "" }

func not(v value) value {
	if v.kind != boolean {
		return value{}
	}
	return truth(v.number == 0)
}

// junction is AND when decisive is false, and OR when it is true.
func junction(decisive bool, terms []evaluator) evaluator {
	return func(view *View) value {
		result := truth(!decisive)
		for _, term := range terms {
			switch v := term(view); {
			case v == truth(decisive):
				return v
			case v.kind != boolean:
				result = value{}
			}
		}
		return result
	}
}

// compare is unknown if either side is, and false for values of unlike types.
func compare(operator string, a, b value) value {
	var order int
	switch {
	case a.kind == unknown || b.kind == unknown:
		return value{}
	case a.kind == exact && b.kind == exact:
		order = cmp.Compare(a.number, b.number)
	case a.kind.numeric() && b.kind.numeric():
		x, y, _ := promote(a, b)
		if math.IsNaN(x) || math.IsNaN(y) {
			return truth(operator == "<>")
		}
		order = cmp.Compare(x, y)
	case a.kind != b.kind && (!a.spellsBytes() || !b.spellsBytes()), operator != "=" && operator != "<>":
		return truth(false)
	case a.text != b.text, a.kind == boolean && a != b:
		order = 1
	}
	switch operator {
	case "=":
		return truth(order == 0)
	case "<>":
		return truth(order != 0)
	case "<":
		return truth(order < 0)
	case "<=":
		return truth(order <= 0)
	case ">":
		return truth(order > 0)
	}
	return truth(order >= 0)
}

// calculate is unknown unless both sides are numbers, and for an exact division by zero.
func calculate(operator string, a, b value) value {
	switch {
	case !a.kind.numeric() || !b.kind.numeric(), operator == "/" && a.kind == exact && b.kind == exact && b.number == 0:
		return value{}
	case a.kind == exact && b.kind == exact:
		return integer(arithmetic(operator, a.number, b.number))
	}
	x, y, single := promote(a, b)
	if single {
		return value{kind: approximate, single: true, real: float64(arithmetic(operator, float32(x), float32(y)))}
	}
	return value{kind: approximate, real: arithmetic(operator, x, y)}
}

func arithmetic[N int64 | float32 | float64](operator string, a, b N) N {
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	}
	return a / b
}
