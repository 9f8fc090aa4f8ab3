package hermes

import (
	"database/sql"
	"os"

	_ "modernc.org/sqlite" // the driver

	"github.com/tieout/tieout/internal/disk"
)

// OpenReadOnly opens one of Hermes' databases beside Hermes itself. The error for a missing one is fs.ErrNotExist.
func OpenReadOnly(path string) (*sql.DB, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	return sql.Open("sqlite", disk.URL(path, "mode=ro&_pragma=busy_timeout(10000)"))
}
