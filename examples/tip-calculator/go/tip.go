// Package tip works out tips and shares of a bill, in cents.
package tip

import "errors"

// Tip returns a percentage of a bill, rounded to the cent.
func Tip(bill, percent int) (int, error) {
	if bill < 0 {
		return 0, errors.New("a bill cannot be negative")
	}
	return (bill*percent + 50) / 100, nil
}

// Split returns what each person pays.
func Split(bill, people int) []int {
	shares := make([]int, people)
	for i := range shares {
		shares[i] = bill / people
	}
	return shares
}
