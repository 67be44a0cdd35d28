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
	// The template escapes the data and the title, which hold the user's text. The rest is ours.
	return layout.Execute(w, struct {
		Title          string
		Data           pageData
		Style          template.CSS
		Charts, Script template.JS
		Licences       string
	}{
		Plain(r.Name), data, template.CSS(joined("web/*.css")), template.JS(joined("web/echarts/*.js")), template.JS(joined("web/*.js")),
		joined("web/echarts/[LN]*"),
	})
}

// joined returns the embedded files that match a pattern, in the order of their names.
func joined(pattern string) string {
	names, _ := fs.Glob(web, pattern) // the patterns are constants
	return strings.Join(mapped(names, func(name string) string {
		data, _ := web.ReadFile(name)
		return string(data)
	}), "\n")
}
