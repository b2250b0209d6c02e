package junit

// Globs for the reports whose names do not end in .xml.
const (
	// OtherNames matches the name of a TRX or CTRF file.
	OtherNames = "{*.trx,*" + ctrf + "*.json}"
	// CTRFFolder matches a report of any name in the folder to which CTRF's reporters write.
	CTRFFolder = "ctrf/*.json"

	ctrf = "[cC][tT][rR][fF]"
)
