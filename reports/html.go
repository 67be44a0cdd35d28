package reports

import (
	"embed"
	"html/template"
	"io"
	"io/fs"
	"strings"

	"github.com/netdse/netdse/dse"
)

//go:embed web
var web embed.FS

// HTML writes a ranking as one web page, which needs no network.
func HTML(w io.Writer, r *dse.Ranking) error {
	layout, err := template.ParseFS(web, "web/page.html")
	if err != nil {
		return err
	}
	data, err := newPageData(r)
	if err != nil {
		return err
	}
	return layout.Execute(w, pageParts{
		Title:    Plain(r.Name),
		Data:     data,
		Licences: joined("web/echarts/[LN]*"),
		Style:    template.CSS(joined("web/*.css")),
		Charts:   template.JS(joined("web/echarts/*.js")),
		Script:   template.JS(joined("web/*.js")),
	})
}

// pageParts is what page.html is filled with. The template escapes the title and the data, which hold the user's text.
// The style and the scripts are ours, and go in as they are.
type pageParts struct {
	Title          string
	Data           pageData
	Licences       string
	Style          template.CSS
	Charts, Script template.JS
}

// joined returns the embedded files that match a pattern, in the order of their names.
func joined(pattern string) string {
	names, _ := fs.Glob(web, pattern) // the patterns are constants
	return strings.Join(mapped(names, func(name string) string {
		data, _ := web.ReadFile(name)
		return string(data)
	}), "\n")
}
