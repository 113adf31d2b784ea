package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"

	"github.com/keyshift/keyshift/internal/base/fault"
)

// MaxDepth is how deeply a document may nest.
const MaxDepth = 512

const (
	sampleSize    = 256 << 10 // of the text around documents, kept to say what a wrong file is
	longestPrefix = 512       // of a log line, before the document that it wraps
)

// documentStart matches the beginning of a plan or state in the middle of a log.
var documentStart = regexp.MustCompile(`^\{\s*"(format_version|plan_format_version|terraform_version|version|serial|lineage|` +
	`variables|planned_values|resource_changes|resource_drift|output_changes|prior_state|configuration|relevant_attributes|` +
	`applyable|complete|errored|timestamp|checks|check_results|values|outputs|resources|modules|` +
	`deferred_changes|action_invocations|proposed_unknown|keyshift|encrypted_data|encryption_version|meta)"\s*:`)

// scanner finds JSON objects in text that may also hold log lines. Between a
// successful next and the end of that object, it is a reader of the object alone.
type scanner struct {
	in     *bufio.Reader
	offset int64
	line   int
	err    error  // the first failure of the input itself
	sample []byte // text outside objects
	prefix []byte // what stands before the object on its line
	begun  bool   // something other than white space has been seen
	inList bool   // the file is a JSON list of objects

	depth            int
	inString, escape bool
	done, lineStart  bool
	values           valueCount
}

// next advances to the next object that could be a document. It reports false at the end of the input.
func (s *scanner) next() bool {
	for {
		chunk := s.peek()
		if len(chunk) == 0 {
			return false
		}
		brace := bytes.IndexByte(chunk, '{')
		if brace < 0 {
			s.pass(chunk)
			continue
		}
		s.pass(chunk[:brace])
		s.inList = s.atList()
		if s.inList {
			return false
		}
		if s.atDocument() {
			s.begun, s.depth, s.inString, s.escape, s.done, s.lineStart = true, 0, false, false, false, false
			return true
		}
		s.pass([]byte{'{'})
	}
}

// atList reports whether nothing but a bracket came before the first brace.
func (s *scanner) atList() bool {
	return s.offset <= longestPrefix && s.offset == int64(len(s.sample)) && string(bytes.TrimSpace(s.sample)) == "["
}

// goesOn reports whether more members follow the object that just ended. One
// closing brace too many would otherwise drop the rest of a plan in silence.
func (s *scanner) goesOn() bool {
	ahead, _ := s.in.Peek(longestPrefix)
	return moreMembers.Match(ahead)
}

var moreMembers = regexp.MustCompile(`^[\s}\]]*,\s*["{]`)

func (s *scanner) atDocument() bool {
	if !s.begun {
		return true
	}
	// GitHub's setup-terraform wrapper repeats the output in ::debug:: lines.
	// After a bracket or a quoted name, the object is part of some other JSON.
	prefix := bytes.TrimSpace(s.prefix)
	if len(s.prefix) > longestPrefix || bytes.Contains(prefix, []byte("::debug::")) || bytes.Contains(prefix, []byte("::set-output")) ||
		bytes.Contains(prefix, []byte("##[debug]")) || bytes.HasSuffix(prefix, []byte(`":`)) || bytes.HasSuffix(prefix, []byte("[")) {
		return false
	}
	ahead, _ := s.in.Peek(2 * longestPrefix)
	if len(ahead) < 2 || ahead[1] != '"' && ahead[1] > ' ' {
		return false
	}
	if end := bytes.IndexByte(ahead, '\n'); end >= 0 {
		line := ahead[end+1:]
		ahead = append(ahead[:end:end], line[prefixLength(line, s.prefix):]...)
	}
	return documentStart.Match(ahead)
}

// prefixLength returns how much of a line is a log prefix like the given one, or 0.
// Numbers, such as the parts of a timestamp, may differ in value and in length.
func prefixLength(line, prefix []byte) int {
	rest := line
	for len(prefix) > 0 {
		switch {
		case len(rest) == 0:
			return 0
		case isDigit(rest[0]) && isDigit(prefix[0]):
			rest, prefix = bytes.TrimLeft(rest, "0123456789"), bytes.TrimLeft(prefix, "0123456789")
		case rest[0] == prefix[0]:
			rest, prefix = rest[1:], prefix[1:]
		default:
			return 0
		}
	}
	return len(line) - len(rest)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// peek returns what is buffered, reading more if nothing is.
func (s *scanner) peek() []byte {
	if _, err := s.in.Peek(1); err != nil && s.err == nil && !errors.Is(err, io.EOF) {
		s.err = err
	}
	chunk, _ := s.in.Peek(s.in.Buffered())
	return chunk
}

// pass skips text that is not part of a document.
func (s *scanner) pass(text []byte) {
	s.begun = s.begun || len(bytes.TrimSpace(text)) > 0
	s.sample = append(s.sample, text[:min(len(text), sampleSize-len(s.sample))]...)
	tail := text
	if i := bytes.LastIndexByte(text, '\n'); i >= 0 {
		s.prefix, tail = s.prefix[:0], text[i+1:]
	}
	s.prefix = append(s.prefix, tail[:min(len(tail), longestPrefix+1-len(s.prefix))]...)
	s.advance(text)
}

func (s *scanner) advance(text []byte) {
	s.line += bytes.Count(text, []byte{'\n'})
	s.offset += int64(len(text))
	_, _ = s.in.Discard(len(text))
}

// Read returns the current object, without the log prefix of each line, and then io.EOF.
func (s *scanner) Read(p []byte) (int, error) {
	if s.done {
		return 0, io.EOF
	}
	if len(p) == 0 {
		return 0, nil
	}
	if s.lineStart {
		ahead, _ := s.in.Peek(2 * longestPrefix)
		s.advance(ahead[:prefixLength(ahead, s.prefix)])
		s.lineStart = false
	}
	chunk := s.peek()
	if len(chunk) == 0 {
		return 0, io.EOF
	}
	chunk = chunk[:min(len(chunk), len(p))]
	if len(bytes.TrimSpace(s.prefix)) > 0 {
		if end := bytes.IndexByte(chunk, '\n'); end >= 0 {
			chunk, s.lineStart = chunk[:end+1], true
		}
	}
	n := copy(p, chunk[:s.track(chunk)])
	s.advance(chunk[:n])
	if s.depth > MaxDepth {
		s.err = errTooDeep
		return 0, s.err
	}
	if err := s.values.check(s.offset); err != nil {
		s.err = err
		return 0, err
	}
	return n, nil
}

var errTooDeep = fault.New(fault.TooDeep,
	"The file nests more than %d levels deep, which is the limit. Upload the unedited output of `terraform show -json`.", MaxDepth)

// structural marks the bytes that track must look at.
var structural = [256]bool{'"': true, '\\': true, '{': true, '}': true, '[': true, ']': true, ',': true}

// track follows the nesting through chunk and counts its values. It returns how much of it belongs to the object.
func (s *scanner) track(chunk []byte) int {
	i := 0
	if s.escape {
		i, s.escape = 1, false
	}
	for ; i < len(chunk); i++ {
		c := chunk[i]
		switch {
		case !structural[c]:
		case c == '"':
			s.inString = !s.inString
		case c == '\\':
			i++
			s.escape = i == len(chunk)
		case s.inString:
		case c == ',':
			s.values.end(chunk, i)
		case c == '{' || c == '[':
			s.values.count++
			s.depth++
			if s.depth > MaxDepth {
				return i
			}
		default:
			s.values.end(chunk, i)
			s.depth--
			if s.depth == 0 {
				s.done = true
				return i + 1
			}
		}
	}
	s.values.last = chunk[len(chunk)-1]
	return len(chunk)
}
