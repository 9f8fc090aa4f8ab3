package numfmt

import (
	"math"
	"strconv"
)

// precision is how many digits of a number Excel keeps.
const precision = 15

// digits is a number that is not negative: 0.ddd times ten to the power of
// point. Rounding it, and not the float, keeps binary noise from deciding a half.
type digits struct {
	ascii [precision]byte
	count int // without zeros at the end; 0 for zero
	point int
}

func (d *digits) set(v float64) {
	var buffer [32]byte
	if scaled, ok := TenThousandths(v); ok {
		text := strconv.AppendInt(buffer[:0], scaled, 10)
		d.count, d.point = copy(d.ascii[:], text), len(text)-4
	} else {
		text := strconv.AppendFloat(buffer[:0], v, 'e', precision-1, 64)
		exponent, _ := strconv.Atoi(string(text[precision+2:]))
		d.ascii[0] = text[0]
		d.count, d.point = 1+copy(d.ascii[1:], text[2:]), exponent+1
	}
	d.trim()
}

// TenThousandths returns v times 10,000 if v is the float nearest to a decimal
// of at most four places and 15 digits. Most cells are, and printing an integer
// is several times as fast as printing a float.
func TenThousandths(v float64) (int64, bool) {
	scaled := math.RoundToEven(v * 1e4)
	if math.Abs(scaled) < 1e15 && scaled/1e4 == v {
		return int64(scaled), true
	}
	return 0, false
}

func (d *digits) trim() {
	for d.count > 0 && d.ascii[d.count-1] == '0' {
		d.count--
	}
	if d.count == 0 {
		d.point = 0
	}
}

// scale multiplies by a power of ten.
func (d *digits) scale(power int) {
	if d.count > 0 {
		d.point += power
	}
}

// round keeps some decimal places, with halves going up.
func (d *digits) round(places int) {
	keep := d.point + places
	if keep >= d.count {
		return
	}
	up := keep >= 0 && d.ascii[keep] >= '5'
	d.count = max(keep, 0)
	if !up {
		d.trim()
		return
	}
	for d.count > 0 && d.ascii[d.count-1] == '9' {
		d.count--
	}
	if d.count == 0 {
		d.ascii[0], d.count, d.point = '1', 1, d.point+1
		return
	}
	d.ascii[d.count-1]++
}

// at returns the digit that counts ten to the power of place.
func (d *digits) at(place int) byte {
	if i := d.point - 1 - place; 0 <= i && i < d.count {
		return d.ascii[i]
	}
	return '0'
}

// append writes all the digits, with no grouping or exponent.
func (d *digits) append(dst []byte) []byte {
	for place := max(d.point-1, 0); place >= min(d.point-d.count, 0); place-- {
		if place == -1 {
			dst = append(dst, '.')
		}
		dst = append(dst, d.at(place))
	}
	return dst
}

// appendGeneral writes v in at most 11 characters besides its sign.
func appendGeneral(dst []byte, v float64) []byte {
	const width = 11
	if v < 0 {
		dst = append(dst, '-')
	}
	var d digits
	d.set(math.Abs(v))
	places := max(0, width-1-max(d.point, 1))
	if fixed := d; d.point > -4 || d.count-d.point <= places {
		if fixed.round(places); fixed.point <= width {
			return fixed.append(dst)
		}
	}
	d.round(6 - d.point)
	exponent := d.point - 1
	d.point = 1
	if exponent < 0 {
		return appendPadded(append(d.append(dst), "E-"...), -exponent, 2)
	}
	return appendPadded(append(d.append(dst), "E+"...), exponent, 2)
}

func appendPadded(dst []byte, n, width int) []byte {
	for rest := n / 10; width > 1; rest, width = rest/10, width-1 {
		if rest == 0 {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, int64(n), 10)
}
