package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	_ "github.com/mattn/go-sqlite3" // The benchmark copies rows in the server's database.
)

// measureSearch times searches over many copies of one upload, and then the indexing of them all as after an upgrade.
func (b *bench) measureSearch() {
	keyed := shapes[0]
	b.searchAmong(3000, "113", keyed.recordedPath())
	large, _ := b.generate(keyed, keyed.sizes[0])
	b.searchAmong(3000, "10,057", large)
}

func (b *bench) searchAmong(uploads int, instances, path string) {
	a := b.start()
	a.send(path)
	a.stop()
	row := func(measure string, value any) {
		fmt.Printf("| %d uploads of %s instances | %s | | %v | | |\n", uploads, instances, measure, value)
	}
	db := must(sql.Open("sqlite3", a.db))
	defer db.Close()
	var document, index int
	const sizes = `SELECT length(body), length(terms) + length(details) FROM documents JOIN object_indexes USING (upload)`
	check(db.QueryRow(sizes).Scan(&document, &index))
	row("Bytes of one document; of its index", fmt.Sprintf("%d; %d", document, index))
	must(db.Exec(`WITH RECURSIVE copies (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < ?)
		INSERT INTO uploads (id, kind, title, created_at, summary, severity, headline)
		SELECT lower(hex(randomblob(16))), kind, title, created_at, summary, severity, headline FROM uploads, copies`, uploads))
	must(db.Exec(`INSERT INTO documents SELECT seq, body FROM uploads, documents WHERE upload = 1 AND seq > 1;
		INSERT INTO object_indexes SELECT seq, edition, terms, details FROM uploads, object_indexes WHERE upload = 1 AND seq > 1`))

	a.launch(b.binary)
	var found struct {
		Uploads   []struct{ Objects []struct{ ID string } }
		Next      string
		Unindexed int
	}
	search := func(text string) {
		found.Next, found.Unindexed = "", 0
		check(json.Unmarshal(body(http.Get(a.url+"/api/v1/objects?q="+text)), &found))
	}
	timed := func(text string) time.Duration {
		var times []time.Duration
		for range *runs {
			took, _ := a.get(a.url + "/?q=" + text)
			times = append(times, took)
		}
		return median(times)
	}
	search("aws_ebs_volume.data")
	row("Search for an id that all have", timed(found.Uploads[0].Objects[0].ID))
	const absent = "vol-0fedcba9876543210"
	row("Search for an id that none has", timed(absent))
	search(absent)
	searched := uploads
	if found.Next != "" {
		check(db.QueryRow(`SELECT ? - seq + 1 FROM uploads WHERE id = ?`, uploads, found.Next).Scan(&searched))
	}
	row("Uploads that this one request searched", searched)
	a.stop()

	must(db.Exec(`DELETE FROM object_indexes`))
	start := time.Now()
	a.launch(b.binary)
	defer a.stop()
	row("Start with none indexed, to the first answer", time.Since(start).Round(time.Millisecond))
	search(absent) // It waits for the first seconds of the indexing.
	row("Uploads indexed a second", fmt.Sprintf("%.1f", float64(uploads-found.Unindexed)/time.Since(start).Seconds()))
}
