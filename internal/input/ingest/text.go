package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/keyshift/keyshift/internal/base/fault"
)

const bufferSize = 64 << 10

var gzipMagic = []byte{0x1f, 0x8b}

// openText undoes compression and encoding, and returns UTF-8 of at most limit bytes.
func openText(r io.Reader, limit int64, watch Watcher) (*bufio.Reader, error) {
	in := bufio.NewReaderSize(r, bufferSize)
	// A .gz file sent with Content-Encoding: gzip is compressed twice.
	for range 2 {
		if head, _ := in.Peek(2); !bytes.Equal(head, gzipMagic) {
			break
		}
		unzipped, err := gzip.NewReader(&capped{r: in, left: limit, limit: limit})
		if err != nil {
			return nil, brokenGzip(err)
		}
		in = bufio.NewReaderSize(gzipErrors{unzipped}, bufferSize)
	}
	head, _ := in.Peek(512)
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		return nil, explainZIP(head)
	}
	limited := &capped{r: in, left: limit, limit: limit, watch: watch}
	// Nop leaves invalid UTF-8 for the JSON decoder to refuse, where a UTF-8 decoder would replace it.
	text := transform.NewReader(limited, unicode.BOMOverride(transform.Nop))
	return bufio.NewReaderSize(text, bufferSize), nil
}

// capped fails once more than limit bytes have been read.
type capped struct {
	r           io.Reader
	left, limit int64
	watch       Watcher
	refusal     error // of watch
}

func (c *capped) Read(p []byte) (int, error) {
	if c.left < 0 {
		return 0, TooLarge(c.limit)
	}
	n, err := c.r.Read(p)
	c.left -= int64(n)
	if c.left < 0 {
		return 0, TooLarge(c.limit)
	}
	if c.watch != nil && c.refusal == nil {
		c.refusal = c.watch(c.limit - c.left)
	}
	if c.refusal != nil {
		return 0, c.refusal
	}
	return n, err
}

// TooLarge returns the refusal for a file of more than limit bytes.
func TooLarge(limit int64) error {
	size := fmt.Sprintf("%d bytes", limit)
	if limit%(1<<20) == 0 {
		size = fmt.Sprintf("%d MiB", limit>>20)
	}
	return fault.New(fault.TooLarge,
		"The file is larger than the limit of %s after decompression. Raise the limit with `--max-size`, or split the configuration.", size)
}

// gzipErrors gives failures of decompression a message of their own.
type gzipErrors struct{ io.Reader }

func (g gzipErrors) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = brokenGzip(err)
	}
	return n, err
}

func brokenGzip(err error) error {
	if fault.From(err) != nil {
		return err
	}
	return fault.New(fault.Truncated,
		"The gzip file is cut off or damaged (%v). Make it again with `terraform show -json tfplan | gzip > plan.json.gz`.", err)
}
