package ingest

import (
	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/words"
)

// A value takes up to 200 bytes of memory however short it is spelled, so a file's size alone does not bound its cost.
// Beyond an allowance, a file must have so many bytes for each value. Terraform's own have 25 and more.
const (
	leastBytesPerValue = 16
	usualBytesPerValue = 24
	// limitPerValue turns the size limit into the allowance, so that one setting raises both.
	limitPerValue = 1 << 10
)

// valueCount counts the strings, numbers, lists and objects of a file as it passes.
// It leaves out true, false, null and empty collections, which take no memory of their own, and of which masks are made.
type valueCount struct {
	count     int64
	allowance int64
	last      byte // of the chunk before
}

func newValueCount(limit int64) valueCount {
	return valueCount{allowance: max(limit, DefaultLimit) / limitPerValue}
}

// end counts what stands before a comma or a closing bracket. A collection has been counted at its opening one.
// White space counts as a value, which an indented file has the bytes for.
func (v *valueCount) end(chunk []byte, at int) {
	before := v.last
	if at > 0 {
		before = chunk[at-1]
	}
	switch before {
	case '{', '[':
		v.count--
	case '}', ']', 'e', 'l':
	default:
		v.count++
	}
}

// check refuses a file that has too many values in its first size bytes.
func (v *valueCount) check(size int64) error {
	if v.count <= v.allowance+size/leastBytesPerValue {
		return nil
	}
	return fault.New(fault.TooLarge,
		"The file holds too many small values. The limit is %s, and one more for every %d bytes; it is passed at byte %d. "+
			"Keep long lists of data out of attributes and outputs, or plan without them by `-target`. "+
			"Each further MiB of `--max-size` above 512 allows 1,024 more.",
		words.Number(int(v.allowance)), leastBytesPerValue, size)
}

// weight returns the size of a usual file that takes as much memory as this one's first size bytes.
func (v *valueCount) weight(size int64) int64 { return max(size, v.count*usualBytesPerValue) }
