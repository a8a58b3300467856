package xlsx

const (
	declaration      = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	mainNamespace    = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	packageNamespace = "http://schemas.openxmlformats.org/package/2006"
	relationshipType = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	contentType      = "application/vnd.openxmlformats-officedocument.spreadsheetml"
	sheetPart        = "xl/worksheets/sheet1.xml"

	frozenHeadings = `<sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`
)

// These attributes pick from the cellXfs of styles.
const (
	headingStyle  = ` s="1"`
	dateStyle     = ` s="2"`
	dateTimeStyle = ` s="3"`
	timeStyle     = ` s="4"`
	deltaStyle    = ` s="5"`
	digitsStyle   = ` s="6"`
)

const styles = `<styleSheet xmlns="` + mainNamespace + `">` +
	`<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>` +
	`<numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/></numFmts>` +
	`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>` +
	`<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
	`<fills count="2"><fill><patternFill patternType="none"/></fill>` +
	`<fill><patternFill patternType="gray125"/></fill></fills>` +
	`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
	`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
	`<cellXfs count="7"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>` +
	`<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>` +
	`<xf numFmtId="164"` + plainFont + `<xf numFmtId="165"` + plainFont + `<xf numFmtId="21"` + plainFont +
	`<xf numFmtId="46"` + plainFont + `<xf numFmtId="1"` + plainFont + `</cellXfs>` +
	`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`

const plainFont = ` fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>`

type part struct{ name, content string }

// fixedParts gives all of a workbook but its sheet.
func fixedParts(sheetName string) []part {
	const relationships = `<Relationships xmlns="` + packageNamespace + `/relationships">`
	return []part{
		{"[Content_Types].xml", `<Types xmlns="` + packageNamespace + `/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `.sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + contentType + `.styles+xml"/>` +
			`<Override PartName="/` + sheetPart + `" ContentType="` + contentType + `.worksheet+xml"/></Types>`},
		{"_rels/.rels", relationships +
			`<Relationship Id="rId1" Type="` + relationshipType + `/officeDocument" Target="xl/workbook.xml"/>` +
			`</Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns="` + mainNamespace + `" xmlns:r="` + relationshipType + `">` +
			`<bookViews><workbookView/></bookViews>` +
			`<sheets><sheet name="` + string(appendEscaped(nil, sheetName)) + `" sheetId="1" r:id="rId1"/></sheets>` +
			`</workbook>`},
		{"xl/_rels/workbook.xml.rels", relationships +
			`<Relationship Id="rId1" Type="` + relationshipType + `/worksheet" Target="worksheets/sheet1.xml"/>` +
			`<Relationship Id="rId2" Type="` + relationshipType + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/styles.xml", styles},
	}
}
