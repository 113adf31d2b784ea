package addr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
)

// CountUp reports whether the first number in each key, or else the second, goes up by one from key to key.
// Unless inOrder is set, the keys may come in any order.
func CountUp(keys []string, inOrder bool) bool {
	for nth := range 2 {
		numbers, ok := nthNumbers(keys, nth)
		if !ok {
			return false
		}
		if !inOrder {
			slices.Sort(numbers)
		}
		if isRun(numbers) {
			return true
		}
	}
	return false
}

func nthNumbers(keys []string, nth int) (numbers []int, ok bool) {
	for _, key := range keys {
		runs := strings.FieldsFunc(key, func(r rune) bool { return r < '0' || r > '9' })
		if nth >= len(runs) {
			return nil, false
		}
		number, err := strconv.Atoi(runs[nth])
		if err != nil {
			return nil, false
		}
		numbers = append(numbers, number)
	}
	return numbers, true
}

func isRun(numbers []int) bool {
	for i, number := range numbers {
		if number != numbers[0]+i {
			return false
		}
	}
	return true
}

// Stem returns a key without its last number: "https/" for "https/2".
func Stem(key string) string {
	stem, _, _ := cutLastNumber(key)
	return stem
}

func cutLastNumber(key string) (stem string, number int, ok bool) {
	const decimal = "0123456789"
	end := strings.LastIndexAny(key, decimal) + 1
	before := strings.TrimRight(key[:end], decimal)
	number, err := strconv.Atoi(key[len(before):end])
	return before + key[end:], number, err == nil
}

// AreNumbering reports whether keys do no more than number some lists: those
// of each Stem count from 0 or 1 without a gap, as "http/0", "https/0" and "https/1" do.
func AreNumbering(keys []string) bool {
	for _, list := range group.By(keys, Stem) {
		numbers := make([]int, len(list))
		for i, key := range list {
			_, number, ok := cutLastNumber(key)
			if !ok {
				return false
			}
			numbers[i] = number
		}
		slices.Sort(numbers)
		if numbers[0] > 1 || !isRun(numbers) {
			return false
		}
	}
	return true
}
