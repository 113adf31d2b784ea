package access

import (
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/apparentlymart/go-cidr/cidr"

	"github.com/keyshift/keyshift/internal/base/group"
)

// A rule makes access wider for certain only if there is a witness: one request that it allows,
// that no rule before could have allowed, and that no rule afterwards could deny.

// mostSteps bounds the comparisons for one plan. Past it, nothing more is called wider.
const mostSteps = 2_000_000

// scope is the rules about one subject.
type scope struct {
	allowedBefore, deniedAfter []rule
}

// widens looks for a witness.
func (s *scope) widens(r rule, steps *int) bool {
	if r.denies || r.isOpaque {
		return false
	}
	// A rule that is alike but for its condition may have allowed all the same, so conditions are taken to hold.
	// Only that one is dropped is certain to let more through.
	rivals := group.Where(s.allowedBefore, func(old rule) bool { return old.condition == "" || r.condition != "" || old.isOpaque })
	return s.search(r, 0, slices.Concat(rivals, s.deniedAfter), steps)
}

// search chooses the witness's value for one part after the other. rivals are the rules that may match it so far.
func (s *scope) search(r rule, at int, rivals []rule, steps *int) bool {
	if at == len(r.parts) {
		return len(rivals) == 0
	}
	if len(r.parts[at].values) == 0 {
		return s.search(r, at+1, rivals, steps)
	}
	for _, witness := range r.parts[at].witnesses(rivals, at) {
		if *steps -= 1 + len(rivals); *steps < 0 {
			return false
		}
		left := group.Where(rivals, func(o rule) bool {
			return o.isOpaque && o.family != grant || o.parts[at].mayMatch(witness, o.goes)
		})
		if s.search(r, at+1, left, steps) {
			return true
		}
	}
	return false
}

// anyText fills a wildcard with what no other pattern spells out.
const anyText = "\x00"

// witnesses returns values that the part matches, among them those just past the rivals' ranges.
func (p part) witnesses(rivals []rule, at int) []string {
	var all, edges []string
	for _, o := range rivals {
		for _, v := range o.parts[at].values {
			if p.sort == ports || p.sort == peers {
				edges = append(edges, p.rangeOf(v).next())
			}
		}
	}
	for _, v := range p.values {
		switch own := p.rangeOf(v); {
		case isVague(v):
			all = append(all, unknown)
		case p.sort == pattern:
			all = append(all, strings.NewReplacer("*", anyText, "?", anyText).Replace(v))
		case p.sort == peers && isAnyone(v):
			all = append(all, group.Where(strangers, own.holds)...)
		case own != span{}:
			all = append(append(all, own.first), group.Where(edges, own.holds)...)
		default:
			all = append(all, v)
		}
	}
	return group.Unique(all)
}

// strangers are addresses on the internet that no group, tag or list is taken to hold.
var strangers = []string{addressText(netip.MustParseAddr("203.0.113.9")), addressText(netip.MustParseAddr("2001:db8::9"))}

// mayMatch is false only if the part is sure not to match. goes is set if its rule is removed.
func (p part) mayMatch(witness string, goes bool) bool {
	return len(p.values) == 0 || witness == unknown || slices.ContainsFunc(p.values, func(v string) bool {
		own := p.rangeOf(v)
		switch {
		case v == witness || isVague(v):
			return true
		case p.sort == pattern:
			return matches(v, witness)
		case p.sort == roles: // The new role may be a part of one that is taken away.
			return goes
		case p.sort == exact:
			return isAnyone(v)
		case !isPoint(witness): // A group or a tag may lie in any range.
			return own != span{}
		case own == span{}:
			return !slices.Contains(strangers, witness)
		default:
			return own.holds(witness)
		}
	})
}

var variable = regexp.MustCompile(`\$\{[^}]*\}`)

// isAccountOf reports whether a principal is the bare number of the AWS account in an ARN.
func isAccountOf(principal, arn string) bool {
	return !strings.Contains(principal, ":") && strings.Contains(arn, "::"+principal+":")
}

// matches takes a policy variable for a wildcard, and ignores case, so it errs towards a match.
func matches(wildcard, text string) bool {
	if !strings.ContainsAny(wildcard, "*?$") {
		isAccount := strings.HasSuffix(wildcard, ":root") && strings.HasPrefix(text, strings.TrimSuffix(wildcard, "root"))
		return strings.EqualFold(wildcard, text) || isAccount || isAccountOf(wildcard, text) || isAccountOf(text, wildcard)
	}
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(variable.ReplaceAllString(wildcard, "*")))
	isMatch, err := regexp.MatchString("(?is)^"+expression+"$", text)
	return isMatch || err != nil
}

// span is a range of ports or addresses, between two points. A point is spelled so that the order of texts is that of the numbers.
type span struct{ first, last string }

const pointMark = "\x01"

func isPoint(text string) bool { return strings.HasPrefix(text, pointMark) }

func addressText(a netip.Addr) string {
	bytes := a.As16()
	return pointMark + string([]byte{byte(a.BitLen())}) + string(bytes[:])
}

func portText(n int) string {
	return addressText(netip.AddrFrom4([4]byte{0, byte(n >> 16), byte(n >> 8), byte(n)}))
}

func (s span) holds(point string) bool { return s.first <= point && point <= s.last }

// next returns the point after the range, or "".
func (s span) next() string {
	if s == (span{}) {
		return ""
	}
	last := netip.AddrFrom16([16]byte([]byte(s.last[len(s.last)-net.IPv6len:])))
	if s.last[len(pointMark)] == 32 {
		last = last.Unmap()
	}
	return addressText(last.Next())
}

// rangeOf reads one of the part's values. It is zero for what is no range, such as a group's id.
func (p part) rangeOf(v string) span {
	const lastPort = 65535
	from, to, isRange := strings.Cut(v, "-")
	if !isRange {
		to = from
	}
	switch {
	case p.sort == ports && v == "*":
		return span{portText(0), portText(lastPort)}
	case p.sort == ports:
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		if firstErr == nil && lastErr == nil {
			return span{portText(first), portText(last)}
		}
	case p.sort != peers:
	case v == "*" || v == "Any" || v == "Internet":
		return span{pointMark, pointMark + "\xff" + strings.Repeat("\xff", net.IPv6len)}
	default:
		if _, network, err := net.ParseCIDR(v); err == nil {
			first, last := cidr.AddressRange(network)
			from, to = first.String(), last.String()
		}
		first, firstErr := netip.ParseAddr(from)
		last, lastErr := netip.ParseAddr(to)
		if firstErr == nil && lastErr == nil {
			return span{addressText(first), addressText(last)}
		}
	}
	return span{}
}
