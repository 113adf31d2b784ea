package server

import (
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/views"
)

// Two cookies lead from the list to a deletion and back. In a URL, the search would go along with
// every link that is copied, and the deleted upload's title would stay in the browser's history.
const (
	searchCookie  = "keyshift_search"
	deletedCookie = "keyshift_deleted"
)

// searchIn returns the parameters that say what a list shows. Its pages shift when something is deleted, so they are not among them.
func searchIn(query url.Values) string {
	search := url.Values{}
	for _, name := range []string{"q", "project", "match", "touched"} {
		if value := query.Get(name); value != "" {
			search.Set(name, value)
		}
	}
	return search.Encode()
}

// rememberSearch keeps the search of the list that is being shown, or forgets the last one if it has none.
func (s *Server) rememberSearch(w http.ResponseWriter, r *http.Request) {
	const longest = 3500 // A browser keeps 4,096 bytes of a cookie.
	if search := searchIn(r.URL.Query()); search != "" && len(search) <= longest {
		s.setCookie(w, r, searchCookie, search, time.Hour)
	} else if cookieValues(r, searchCookie) != nil {
		s.setCookie(w, r, searchCookie, "", -time.Second)
	}
}

// lastList returns the path of the list that the browser saw last.
func lastList(r *http.Request) string {
	if search := searchIn(cookieValues(r, searchCookie)); search != "" {
		return "/?" + search
	}
	return "/"
}

// leaveNotice has the next list say what was deleted.
func (s *Server) leaveNotice(w http.ResponseWriter, r *http.Request, d views.Deleted) {
	notice := url.Values{"kind": {string(d.Kind)}, "title": {d.Title}, "members": {strconv.Itoa(d.Members)}, "set": {d.Set}}
	s.setCookie(w, r, deletedCookie, notice.Encode(), time.Minute)
}

// takeNotice returns what was just deleted, once, or else nil.
func (s *Server) takeNotice(w http.ResponseWriter, r *http.Request) (*views.Deleted, error) {
	notice := cookieValues(r, deletedCookie)
	if notice == nil {
		return nil, nil
	}
	s.setCookie(w, r, deletedCookie, "", -time.Second)
	d := &views.Deleted{Kind: snapshot.Kind(notice.Get("kind")), Title: notice.Get("title"), Set: notice.Get("set")}
	d.Members, _ = strconv.Atoi(notice.Get("members"))
	set, err := s.store.Get(r.Context(), d.Set)
	d.SetTitle = set.Title
	return d, unlessMissing(err)
}

// cookieValues reads a cookie that is spelled as a query. Without the cookie it returns nil.
func cookieValues(r *http.Request, name string) url.Values {
	cookie, err := r.Cookie(name)
	if err != nil {
		return nil
	}
	values, _ := url.ParseQuery(cookie.Value) // What can be read of it will do.
	return values
}
